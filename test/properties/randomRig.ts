// Models with everything that published files have been seen to hold, and with indices that point nowhere.
import fc from "fast-check";
import { writeVmd } from "../../scenes/index.js";
import { figure } from "../scene/support.js";

const ZERO = [0, 0, 0];
const FREE = { min: [1, 1, 1], max: [-1, -1, -1] };

const evenly = (lower, upper) => fc.integer({ min: 100 * lower, max: 100 * upper }).map((value) => value / 100);
const mostly = (usual, ...odd) => fc.oneof({ arbitrary: usual, weight: 7 }, fc.constantFrom(...odd));
const triple = (each) => fc.tuple(each, each, each);
const rarely = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 5 }, arbitrary);

const place = triple(evenly(-3, 3));
const angles = triple(mostly(evenly(-3, 3), 0, Math.PI / 2, NaN));
const damping = mostly(evenly(0, 1), 1, 2);
const springs = fc.oneof(fc.constant(ZERO), triple(fc.constantFrom(0, 0.1, 10, 1000, 100_000)));
const limits = (most) =>
  fc.oneof(
    fc.constantFrom({ min: ZERO, max: ZERO }, FREE),
    fc.record({ min: triple(evenly(-most, 1)), max: triple(evenly(-1, most)) }),
  );

/** Stands for an index into a list whose length is not known yet: see `within`. */
const reference = mostly(fc.nat(63), -1, -2, 99);
const within = (length) => (index) => (index >= 0 && index < 64 ? index % Math.max(1, length) : index);

const bone = fc.record({
  parent: reference,
  position: place,
  afterPhysics: rarely(fc.constant(true)),
  append: rarely(fc.record({ from: reference, ratio: evenly(-1, 1), move: fc.boolean() })),
  ik: rarely(fc.record({ target: reference, links: fc.array(reference, { maxLength: 3 }) })),
});

const body = fc.record({
  bone: reference,
  shape: fc.constantFrom("sphere", "box", "capsule"),
  size: triple(mostly(evenly(0.25, 2), 0, 0.001)),
  position: place,
  rotation: angles,
  mode: fc.constantFrom(1, 1, 0, 2),
  group: fc.nat(2),
  mask: fc.constantFrom(0, 1, 6, 0xffff),
  mass: mostly(evenly(0.25, 5), 0, 0.0005, 80),
  linearDamping: damping,
  angularDamping: damping,
  restitution: mostly(fc.constant(0), 0.5, 1),
  friction: mostly(evenly(0, 1), 10_000),
});

const joint = fc.record({
  bodyA: reference,
  bodyB: reference,
  type: mostly(fc.constant(0), 1, 2, 3, 4, 5),
  position: mostly(place, [0, 100, 0]),
  rotation: angles,
  linear: mostly(fc.constant({ min: ZERO, max: ZERO }), FREE, { min: [-1, 0, 0.5], max: [1, 0, 1] }),
  angular: limits(4),
  linearSpring: springs,
  angularSpring: springs,
});

/** The first bone is the "head", from which the material "cloth" hangs. */
function assemble({ bones, bodies, joints }) {
  const { vertices, materials } = figure();
  const [boneAt, bodyAt] = [within(bones.length), within(bodies.length)];
  return {
    vertices,
    materials,
    bones: bones.map(({ parent, append, ik, ...others }, i) => ({
      ...others,
      name: i === 0 ? "head" : `bone${i}`,
      parent: i === 0 || parent < 0 || parent > 63 ? -1 : parent % i,
      append: append && { ...append, from: boneAt(append.from) },
      ik: ik && { target: boneAt(ik.target), links: ik.links.map((link) => ({ bone: boneAt(link) })) },
    })),
    bodies: bodies.map((body, i) => ({ ...body, name: `body${i}`, bone: boneAt(body.bone) })),
    joints: joints.map(({ bodyA, bodyB, linear, angular, ...others }) => ({
      ...others,
      bodyA: bodyAt(bodyA),
      bodyB: bodyAt(bodyB),
      linearMin: linear.min,
      linearMax: linear.max,
      angularMin: angular.min,
      angularMax: angular.max,
    })),
  };
}

const upTo = (maxLength, item, minLength = 0) => fc.array(item, { minLength, maxLength, size: "max" });

export const rigs = fc
  .record({ bones: upTo(12, bone, 1), bodies: upTo(20, body), joints: upTo(24, joint) })
  .map(assemble)
  .map((def) => ({ ...def, [fc.toStringMethod]: () => fc.stringify({ ...def, vertices: [], materials: [] }) }));

/** Throws the bones of such a rig about for ten seconds. */
export function flailing(dice) {
  const boneKeys = ["head", "bone1", "bone2", "bone5"].flatMap((bone) =>
    Array.from({ length: 21 }, (_, key) => ({
      bone,
      frame: 15 * key,
      position: dice.triple(-2, 2),
      rotation: dice.rotation().asArray(),
    })),
  );
  return writeVmd({ boneKeys });
}
