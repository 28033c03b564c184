// Small dressed models. Each has a part named "cloth", sewn to a part named "band".
import { BALL_JOINT } from "../support/rigs.js";

/** Adds a grid of quads to a model's vertices, and returns its triangles. `vertexAt` takes u and v from 0 to 1. */
export function addGrid(vertices, columns, rows, vertexAt) {
  const indices = [];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const corner =
        vertices.push({ uv: [column / columns, row / rows], ...vertexAt(column / columns, row / rows) }) - 1;
      const above = corner - columns - 1;
      if (row && column) indices.push(above - 1, above, corner, above - 1, corner, corner - 1);
    }
  }
  return indices;
}

export const TOP = 10;
export const LENGTH = 4;
export const CELLS = 8;

/**
 * A square on the bone "bar". It hangs in the plane z = 0 and faces −Z; or, if `level`, sticks out along +Z and faces up.
 */
export function banner({ level = false, cells = CELLS, skin = () => "bar", sewn = true, ...rest } = {}) {
  const vertices = [];
  const at = (u, down) => ({
    position: [LENGTH * (u - 0.5), level ? TOP : TOP - down, level ? down : 0],
    normal: level ? [0, 1, 0] : [0, 0, -1],
  });
  const materials = [
    { name: "band", indices: addGrid(vertices, cells, 1, (u, v) => ({ ...at(u, v - (sewn ? 1 : 2)), skin: "bar" })) },
    { name: "cloth", indices: addGrid(vertices, cells, cells, (u, v) => ({ ...at(u, LENGTH * v), skin: skin(v) })) },
  ];
  const bones = [{ name: "root" }, { name: "bar", parent: "root", position: [0, TOP, 0] }];
  return { vertices, materials, ...rest, bones: [...bones, ...(rest.bones ?? [])] };
}

/** A bone with a simulated ball, which hangs by a joint from the bar. */
export function pendulum(position, radius) {
  return {
    bones: [{ name: "swing", parent: "bar", position: [position[0], TOP, position[2]] }],
    bodies: [
      { bone: "bar", mode: 0, size: [0.01], position: [0, TOP + 1, 0], mask: 0 },
      { bone: "swing", size: [radius], position, mask: 0, linearDamping: 0.9, angularDamping: 0.9 },
    ],
    joints: [{ bodyA: "bar", bodyB: "swing", ...BALL_JOINT }],
  };
}

export const LEG = { radius: 0.8, length: 7 };

/** A cone with a UV seam at the front, about one leg. With `lined`, each face is there again, looking inwards. */
export function skirt({ columns = 32, rows = 12, lined = false } = {}) {
  const vertices = [];
  const at = (u, down, side = 1) => {
    const [x, z, radius] = [Math.sin(2 * Math.PI * u), -Math.cos(2 * Math.PI * u), 1.3 + 0.25 * down];
    return { position: [radius * x, TOP - down, radius * z], normal: [side * x, 0, side * z], skin: "hips" };
  };
  const band = addGrid(vertices, columns, 1, (u, v) => at(u, v - 1));
  const cloth = addGrid(vertices, columns, rows, (u, v) => at(u, 6 * v));
  if (lined) cloth.push(...addGrid(vertices, columns, rows, (u, v) => at(u, 6 * v, -1)).reverse());
  const leg = { shape: "capsule", size: [LEG.radius, LEG.length], position: [0, TOP - LEG.length / 2, 0] };
  return {
    vertices,
    materials: [
      { name: "band", indices: band },
      { name: "cloth", indices: cloth },
    ],
    bones: [
      { name: "root" },
      { name: "hips", parent: "root", position: [0, TOP, 0] },
      { name: "leg", parent: "hips", position: [0, TOP, 0] },
    ],
    bodies: [{ bone: "leg", mode: 0, ...leg }],
  };
}
