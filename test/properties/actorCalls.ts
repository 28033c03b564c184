// Calls on an `ActorWorld`, be it a `PhysicsWorld` or a model's. Each makes one call that may be refused.
import { checkFinite } from "../support/soundness.js";
import { grid, xyz } from "../world/parts.js";

const AXES = ["x", "y", "z"];

function geometry(dice, isStatic = false) {
  const size = () => dice.number(0.1, 1);
  const solids = [
    () => ({ kind: "sphere", radius: size() }),
    () => ({ kind: "box", halfExtents: { x: size(), y: size(), z: size() } }),
    () => ({ kind: "capsule", radius: size(), length: size() }),
    () => ({ kind: "hull", points: Array.from({ length: 3 * dice.whole(4, 9) }, () => dice.number(-1, 1)) }),
  ];
  const surfaces = [() => ({ kind: "plane" }), () => grid(3, size())];
  return dice.pick(isStatic ? [...solids, ...surfaces, ...surfaces] : solids)();
}

const placement = (dice, extent, share) =>
  dice.some({ position: () => dice.point(extent), rotation: () => dice.quaternion() }, share);

const shapeSettings = (dice) => ({
  ...placement(dice, 0.5, 0.3),
  ...dice.some({ material: () => ({ friction: dice.number(0, 2), restitution: dice.number(0, 1) }) }),
  ...dice.some({ isTrigger: () => true, groups: () => dice.whole(0, 3), mask: () => dice.whole(0, 3) }, 0.1),
});

const shape = (dice, isStatic) => ({ ...geometry(dice, isStatic), ...shapeSettings(dice) });

function actorSettings(dice) {
  const amount = () => dice.number(0.1, 3);
  const makers = {
    centerOfMass: () => dice.point(0.5),
    inertia: () => ({ x: amount(), y: amount(), z: amount() }),
    linearDamping: amount,
    angularDamping: amount,
    maxAngularVelocity: amount,
    gravityScale: () => dice.number(-1, 2),
    frozenPosition: () => AXES.filter(() => dice.chance(0.5)),
    frozenRotation: () => AXES.filter(() => dice.chance(0.5)),
    continuousThreshold: amount,
    iterations: () => dice.whole(1, 12),
    dominance: () => dice.whole(-1, 1),
    sleepDelay: () => dice.number(0.01, 0.1),
    sleepLinearThreshold: amount,
    sleepFilter: () => true,
    contactEvents: () => ["begin", "stay", "end"],
  };
  return dice.some(makers, 0.12);
}

function jointSettings(dice, kind) {
  const limits = () => [dice.number(kind === "distance" ? 0 : -1, 0.2), dice.number(0.2, 1)];
  const axis = () =>
    dice.some({
      limits,
      spring: () => ({ stiffness: dice.number(0, 1000), damping: dice.number(0, 10) }),
      motor: () => ({ speed: dice.number(-5, 5), ...dice.some({ maxForce: () => dice.number(0, 100) }, 0.7) }),
    });
  const motion = () => dice.pick(["locked", "free", axis()]);
  const special = {
    fixed: () => ({}),
    spherical: () => dice.some({ swingLimit: () => dice.number(0, 3), twistLimits: limits }, 0.5),
    sixDof: () => Object.fromEntries([...AXES, "twist", "swingY", "swingZ"].map((name) => [name, motion()])),
  };
  return { ...(special[kind] ?? axis)(), ...dice.some({ breakForce: () => dice.number(0, 100) }, 0.2) };
}

const fieldSettings = (dice) =>
  dice.some({
    position: () => dice.point(2),
    radius: () => dice.number(1, 5),
    push: () => dice.point(10),
    radial: () => dice.number(-20, 20),
    vortex: () => dice.point(10),
    drag: () => dice.number(0, 5),
    isForce: () => true,
  });

export const wind = (dice) => ({ velocity: dice.point(20), gust: dice.number(0, 1) });

function addActor(world, dice, type) {
  world.addActor({
    type,
    ...placement(dice, 2, 0.9),
    ...actorSettings(dice),
    [dice.pick(["mass", "density"])]: dice.number(0.1, 10),
    shapes: Array.from({ length: dice.pick([0, 1, 1, 1, 1, 2, 3]) }, () => shape(dice, type === "static")),
  });
}

function addJoint(world, dice) {
  const kind = dice.pick(["fixed", "hinge", "slider", "distance", "spherical", "sixDof"]);
  world.addJoint({
    kind,
    a: dice.pick([null, ...world.bodies]),
    b: dice.pick(world.bodies),
    ...dice.some({ anchor: () => dice.point(2), axis: () => dice.point(1), collides: () => true }),
    ...jointSettings(dice, kind),
  });
}

const shapesOf = (world) => world.actors.flatMap(({ shapes }) => shapes);

/** A call on one of the things in a list, if there are any. */
const onOneOf = (list) => (call) => (world, dice) => {
  const thing = dice.pick(list(world));
  return thing && call(thing, dice);
};
const onActor = onOneOf((world) => world.actors);
const onKinematic = onOneOf((world) => world.actors.filter(({ type }) => type === "kinematic"));
const onBody = onOneOf((world) => world.bodies);
const onShape = onOneOf(shapesOf);
const onJoint = onOneOf((world) => world.joints);
const onField = onOneOf((world) => world.fields);

export const ACTOR_CALLS = {
  addDynamic: (world, dice) => addActor(world, dice, "dynamic"),
  addAnyActor: (world, dice) => addActor(world, dice, dice.pick(["dynamic", "kinematic", "static"])),
  setActor: onActor((actor, dice) => actor.set(actorSettings(dice))),
  setType: onActor((actor, dice) => actor.set({ type: dice.pick(["dynamic", "kinematic"]) })),
  place: onActor((actor, dice) => (actor.position = dice.point(2))),
  turn: onActor((actor, dice) => (actor.rotation = dice.quaternion())),
  throw: onActor((actor, dice) => (actor[dice.pick(["linearVelocity", "angularVelocity"])] = dice.point(50))),
  moveTo: onKinematic((actor, dice) => actor.moveTo(dice.point(2), dice.quaternion())),
  sleepOrWake: onActor((actor, dice) => (dice.chance(0.5) ? actor.sleep() : actor.wake(dice.number(0, 1)))),
  push: onBody((body, dice) => body[dice.pick(["applyForce", "applyImpulse"])](dice.point(20), dice.point(2))),
  removeActor: onActor((actor) => actor.remove()),
  addShape: onActor((actor, dice) => actor.addShape(shape(dice, actor.type === "static"))),
  setShape: onShape((shape, dice) => shape.set(shapeSettings(dice))),
  removeShape: onShape((shape) => shape.remove()),
  addJoint,
  setJoint: onJoint((joint, dice) => joint.set(jointSettings(dice, joint.kind))),
  removeJoint: onJoint((joint) => joint.remove()),
  addField: (world, dice) => world.addField(fieldSettings(dice)),
  changeField: onField((field, dice) => (dice.chance(0.5) ? field.set(fieldSettings(dice)) : field.remove())),
  async castRay(world, dice) {
    for (const { position, normal, distance } of await world.castRayAll(dice.point(5), dice.point(1)))
      checkFinite("A hit", [...xyz(position), ...xyz(normal), distance]);
  },
  findOverlaps: (world, dice) => world.findOverlaps({ ...geometry(dice), ...placement(dice, 2, 0.9) }),
  async getContacts(world) {
    for (const { impulse } of await world.getContacts()) checkFinite("A contact", [impulse]);
  },
};
