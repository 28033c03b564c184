// Things to build worlds from. Nothing here needs a test runner.
export const G = 9.81;

export const v = (x = 0, y = 0, z = 0) => ({ x, y, z });
export const xyz = ({ x, y, z }) => [x, y, z];
export const sizeOf = (vector) => Math.hypot(...xyz(vector));
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

/** The axis must be of unit length. */
export function turn({ x, y, z }, angle) {
  const sine = Math.sin(angle / 2);
  return { x: x * sine, y: y * sine, z: z * sine, w: Math.cos(angle / 2) };
}

export const sphere = (radius = 0.5, others = {}) => ({ kind: "sphere" as const, radius, ...others });
export const box = (halfExtents = v(0.5, 0.5, 0.5), others = {}) => ({ kind: "box" as const, halfExtents, ...others });

export const TETRAHEDRON = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];

/** A level square of triangles, centred on the origin. */
export function grid(cells, cell, others = {}) {
  const positions: number[] = [];
  const indices: number[] = [];
  for (let i = 0; i <= cells; i++) {
    for (let k = 0; k <= cells; k++) {
      const at = i * (cells + 1) + k;
      positions.push((i - cells / 2) * cell, 0, (k - cells / 2) * cell);
      if (i < cells && k < cells) indices.push(at, at + 1, at + cells + 1, at + 1, at + cells + 2, at + cells + 1);
    }
  }
  return { kind: "mesh" as const, positions, indices, ...others };
}

export const addStatic = (world, shape, others = {}) => world.addActor({ type: "static", shapes: [shape], ...others });
export const addFloor = (world, others = {}) => addStatic(world, { kind: "plane", ...others }, { name: "floor" });
export const addBody = (world, shape, others = {}) =>
  world.addActor({ mass: 1, angularDamping: 0, shapes: [shape], ...others });
export const addKinematic = (world, shape, others = {}) =>
  world.addActor({ type: "kinematic", shapes: [shape], ...others });

export function stateOf(world) {
  return world.actors.map(({ name, position, rotation, linearVelocity, angularVelocity, isAsleep }) => ({
    name,
    position,
    rotation,
    linearVelocity,
    angularVelocity,
    isAsleep,
  }));
}

/** Something of every kind. Within two seconds a joint breaks, a box sleeps and a trigger is entered. */
export function buildYard(world) {
  const contactEvents = ["begin", "stay", "end"];
  world.set({ wind: { velocity: v(1, 0, 0.5), gust: 0.5, gustPeriod: 1 } });
  world.addField({ position: v(0, 1, 0), radius: 2, vortex: v(0, 1, 0), falloff: 0.5 });
  addFloor(world);
  addStatic(world, grid(2, 1), { name: "ramp", position: v(0, 0.4, 0), rotation: turn(v(0, 0, 1), 0.2) });
  addStatic(world, sphere(0.6, { isTrigger: true }), { name: "gate", position: v(0, 1, 0) });
  addBody(world, box(), { name: "sleeper", position: v(9, 0.5, 0) });
  addKinematic(world, box(), { name: "pusher", position: v(-2, 0.5, 0) });
  const shapes = [
    sphere(0.3, { material: { restitution: 0.6 } }),
    box(v(0.3, 0.2, 0.25)),
    { kind: "capsule", radius: 0.15, length: 0.5 },
    { kind: "hull", points: TETRAHEDRON },
  ];
  shapes.forEach((shape, i) =>
    addBody(world, shape, {
      name: `faller ${i}`,
      position: v(0.1 * i, 2 + i, 0),
      angularVelocity: v(1, i, 2),
      contactEvents,
    }),
  );
  const wheel = addBody(world, box(v(0.5, 0.1, 0.1)), { name: "wheel", position: v(0, 3, 5) });
  world.addJoint({
    kind: "hinge",
    name: "axle",
    a: null,
    b: wheel,
    axis: v(0, 0, 1),
    limits: [-6, 6],
    motor: { speed: 4, maxForce: 5 },
  });
  const bob = addBody(world, sphere(0.2), { name: "bob", position: v(2, 3, -5) });
  world.addJoint({ kind: "distance", name: "thread", a: null, b: bob, anchor: v(0, 3, -5), breakForce: 20 });
}
