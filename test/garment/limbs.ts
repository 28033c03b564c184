// Limbs that are drawn, for the small models of rigs.ts.
import { addGrid } from "./rigs.js";

/**
 * Adds a tube with an elliptic section to a model's vertices, and returns its triangles.
 *
 * @param along The axis that it lies along, 0 to 2. `radii` are along the next two, in cyclic order.
 */
export function addTube(vertices, { centre, along, length, radii, skin, columns = 24, rows = 12 }) {
  const turned = (values) => [0, 1, 2].map((axis) => values[(axis + 3 - along) % 3]);
  return addGrid(vertices, columns, rows, (u, v) => {
    const [cosine, sine] = [Math.cos(2 * Math.PI * u), Math.sin(2 * Math.PI * u)];
    const offset = turned([length * (0.5 - v), radii[0] * cosine, radii[1] * sine]);
    const slope = turned([0, cosine / radii[0], sine / radii[1]]);
    return {
      position: offset.map((value, axis) => value + centre[axis]),
      normal: slope.map((value) => value / Math.hypot(...slope)),
      skin,
    };
  });
}

/** Gives a model a bone named "limb", with a tube for its skin. */
export function withLimb(def, tube, parent = "root") {
  def.bones.push({ name: "limb", parent, position: tube.centre });
  def.materials.push({ name: "skin", indices: addTube(def.vertices, { ...tube, skin: "limb" }) });
  return def;
}
