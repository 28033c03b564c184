import type { Vec2, Vec3 } from "../../formats/index.js";
import { clamp, lerp, radians, times, TURN } from "../../math/curves.js";
import { eulerAlong } from "../../math/rotation.js";
import { distance, mix, scale, subtract } from "../../math/vector.js";
import type { Solid } from "../../modelling/shapes.js";
import { chainWeights, mixWeights, type Weights } from "../../modelling/skinning.js";
import type { Figure } from "../Figure.js";
import { Group, maskOf } from "./groups.js";

const ROOT = "下半身";

/** A joint's X runs round the skirt, Y up the cloth and Z inwards. A negative X angle lifts the cloth. */
const DOWN_MIN: Vec3 = [radians(-70), radians(-8), radians(-20)];

const ACROSS_LIMIT: Vec3 = [radians(45), radians(60), radians(45)];
/** How far neighbours may slide, as a share of a box's span. */
const ACROSS_SLACK: Vec3 = [0.3, 0.25, 0.3];

/** A skirt's rig: thin boxes in rings, each joined to the one above and the one beside it. */
export interface LatticeDef {
  columns: number;
  rows: number;
  /** The azimuths of the first and last columns, which are then not joined. Default: the rings are closed. */
  arc?: Vec2;
  /** The number in the first column's names, which keeps two lattices' names apart. Default: 0. */
  firstColumn?: number;
  /** The heights it spans. */
  top: number;
  bottom: number;
  /**
   * The columns and rows that a box spans. Boxes that overlap in this way are in different collision groups, of which
   * there are ten. Default: one cell.
   */
  span?: Vec2;
  /** The share of that span's width and height that a box fills. */
  fill: number;
  halfThickness: number;
  /** A box's mass in the first and last rows. It falls by a constant ratio, which eases the load on the top joints. */
  mass: readonly [number, number];
  damping: number;
  /** How far a box may fold inwards from the one above. 0 holds the flare; a few degrees chatter on the limit. */
  droopDegrees: number;
  /** Against bending down a column, and against sliding between columns. */
  downSpring: number;
  acrossSpring: number;
  selfColliding: boolean;
}

/** The skin weights at an azimuth, from 0 to 2π, and a height. */
export type LatticeWeights = (azimuth: number, y: number) => Weights;

/** Adds the lattice over a solid. */
export function addLattice(figure: Figure, solid: Solid, lattice: LatticeDef): LatticeWeights {
  const { columns, rows, top, bottom, fill, damping, selfColliding, arc, firstColumn = 0 } = lattice;
  const [topMass, hemMass] = lattice.mass;
  const [columnSpan, rowSpan] = lattice.span ?? [1, 1];
  const rowHeight = (top - bottom) / rows;
  const azimuthOf = (column: number): number =>
    arc ? lerp(...arc, column / (columns - 1)) : (column / columns) * TURN;
  const nameOf = (row: number, column: number): string =>
    row < 0 ? ROOT : `スカート_${row}_${firstColumn + (column % columns)}`;
  const node = (row: number, column: number): Vec3 => solid(azimuthOf(column), top - row * rowHeight);
  const middle = (row: number, column: number): Vec3 => mix(node(row, column), node(row + 1, column), 0.5);
  const frame = (row: number, column: number): Vec3 =>
    eulerAlong(subtract(node(row, column), node(row + 1, column)), azimuthOf(column));

  for (let row = 0; row < rows; row++) {
    const isTop = row < rowSpan;
    for (let column = 0; column < columns; column++) {
      const [name, parent] = [nameOf(row, column), nameOf(row - 1, column)];
      const group = Group.skirt + (column % columnSpan) + columnSpan * (row % rowSpan);
      const mask = maskOf(Group.lowerBody, Group.longHair) | (selfColliding ? maskOf(group) : 0);
      const width = columnSpan * distance(middle(row, column - 0.5), middle(row, column + 0.5));
      const height = rowSpan * distance(node(row, column), node(row + 1, column));
      figure.bones.push({
        name,
        englishName: `skirt_${row}_${firstColumn + column}`,
        parent,
        position: node(row, column),
      });
      figure.bodies.push({
        bone: name,
        shape: "box",
        size: [(fill * width) / 2, (fill * height) / 2, lattice.halfThickness],
        position: middle(row, column),
        rotation: frame(row, column),
        mode: row === 0 ? 2 : 1,
        group: isTop ? Group.skirtTop : group,
        mask: isTop ? maskOf(Group.lowerBody) : mask,
        mass: topMass * (hemMass / topMass) ** (row / (rows - 1)),
        linearDamping: damping,
        angularDamping: damping,
        friction: 0.2,
      });
      figure.joints.push({
        name,
        bodyA: parent,
        bodyB: name,
        rotation: frame(row, column),
        angularMin: DOWN_MIN,
        angularMax: [radians(lattice.droopDegrees), -DOWN_MIN[1], -DOWN_MIN[2]],
        angularSpring: scale([1, 1, 1], lattice.downSpring),
      });
      if (arc && column === columns - 1) continue;
      figure.joints.push({
        name: `${name}_横`,
        bodyA: name,
        bodyB: nameOf(row, column + 1),
        position: middle(row, column + 0.5),
        rotation: frame(row, column + 0.5),
        linearMin: scale(ACROSS_SLACK, -width),
        linearMax: scale(ACROSS_SLACK, width),
        angularMin: scale(ACROSS_LIMIT, -1),
        angularMax: ACROSS_LIMIT,
        linearSpring: scale([1, 1, 1], lattice.acrossSpring),
      });
    }
  }

  const columnWeights = times(columns, (column) => {
    const chain = times(rows, (row) => [nameOf(row, column), row] as const);
    return chainWeights(ROOT, chain, 0.5);
  });
  return (azimuth, y) => {
    const across = arc
      ? clamp((azimuth - arc[0]) / (arc[1] - arc[0]), 0, 1) * (columns - 1)
      : (azimuth / TURN) * columns;
    const column = Math.floor(across);
    const down = (index: number): Weights => columnWeights[index % columns]((top - y) / rowHeight);
    return mixWeights(down(column), down(column + 1), across - column);
  };
}
