// Mass properties at density 1. They add up as second moments, ∫ x xᵀ dV, whose axes are those of the inertia tensor.
import {
  IDENTITY,
  NO_ROTATION,
  ZERO,
  add,
  cross,
  dot,
  multiply,
  normalizeQuat,
  rotate,
  scale,
  subtract,
  transformPoint,
} from "../../support/algebra.js";
import type { Quat, Transform, Vec3 } from "../../support/tuples.js";
import { type GeometryData, facesOf, vertexAt } from "../../solver/GeometryData.js";
import type { SolidDef } from "./SolidDef.js";

export interface MassProperties {
  readonly volume: number;
  /** The centre of mass and the principal axes. */
  readonly frame: Transform;
  /** The moments about those axes. */
  readonly inertia: Vec3;
}

/** A piece of a solid, whose second moment about its centre is the sum of `weight` · v vᵀ over its `spokes`. */
interface Lump {
  readonly volume: number;
  readonly center: Vec3;
  readonly weight: number;
  readonly spokes: readonly Vec3[];
}

const AXES: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Products of inertia below this share of the moments are the rounding of 32-bit vertices. */
const NEGLIGIBLE = 1e-7;
const MAX_TURNS = 48;

/** Returns the mass properties of solids at density 1. Planes and meshes have no volume. Where parts overlap, both count. */
export function massOf(parts: readonly { readonly solid: SolidDef; readonly pose: Transform }[]): MassProperties {
  const lumps = parts.flatMap(({ solid, pose }) =>
    lumpsOf(solid).map((lump) => ({
      ...lump,
      center: transformPoint(pose, lump.center),
      spokes: lump.spokes.map((spoke) => rotate(pose.rotation, spoke)),
    })),
  );
  const volume = lumps.reduce((sum, lump) => sum + lump.volume, 0);
  if (!(volume > 0)) return { volume: 0, frame: IDENTITY, inertia: ZERO };
  const position = lumps.reduce((sum, lump) => add(sum, scale(lump.center, lump.volume / volume)), ZERO);

  const rows = [ZERO, ZERO, ZERO];
  const include = (v: Vec3, weight: number): void =>
    v.forEach((x, i) => (rows[i] = add(rows[i], scale(v, weight * x))));
  for (const lump of lumps) {
    include(subtract(lump.center, position), lump.volume);
    for (const spoke of lump.spokes) include(spoke, lump.weight);
  }
  const moment = (u: Vec3, v: Vec3): number => dot(u, [dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)]);
  const rotation = principalAxes(moment);
  const [x, y, z] = AXES.map((axis) => moment(rotate(rotation, axis), rotate(rotation, axis)));
  return { volume, frame: { position, rotation }, inertia: [y + z, z + x, x + y] };
}

function lumpsOf(solid: SolidDef): Lump[] {
  switch (solid.kind) {
    case "box": {
      const [x, y, z] = solid.halfExtents;
      return [alongAxes(8 * x * y * z, 0, [(x * x) / 3, (y * y) / 3, (z * z) / 3])];
    }
    case "sphere":
      return capsuleLumps(solid.radius, 0);
    case "capsule":
      return capsuleLumps(solid.radius, solid.length);
    case "hull":
      return tetrahedraOf(solid.geometry);
    default:
      return [];
  }
}

/** A lump at a height, from its mean squares along the axes. */
function alongAxes(volume: number, height: number, squares: Vec3): Lump {
  const spokes = AXES.map((axis, i) => scale(axis, Math.sqrt(squares[i])));
  return { volume, center: [0, height, 0], weight: volume, spokes };
}

/** A cylinder and two half balls, whose centres lie 3/8 of the radius from their flat sides. */
function capsuleLumps(radius: number, length: number): Lump[] {
  const squared = radius * radius;
  const rise = (3 / 8) * radius;
  const cap = (side: number): Lump =>
    alongAxes((2 / 3) * Math.PI * squared * radius, side * (length / 2 + rise), [
      squared / 5,
      squared / 5 - rise * rise,
      squared / 5,
    ]);
  return [
    cap(1),
    cap(-1),
    alongAxes(Math.PI * squared * length, 0, [squared / 4, (length * length) / 12, squared / 4]),
  ];
}

/** Splits a hull into tetrahedra, from its first vertex to each triangle of each face. */
function tetrahedraOf(hull: GeometryData): Lump[] {
  return [...facesOf(hull)].flatMap((face) =>
    Array.from(face.subarray(2), (last, i) => {
      const corners = [0, face[0], face[i + 1], last].map((index) => vertexAt(hull.vertices, index));
      const [a, b, c] = corners.slice(1).map((corner) => subtract(corner, corners[0]));
      const volume = dot(a, cross(b, c)) / 6;
      const center = scale(corners.reduce(add), 1 / 4);
      return { volume, center, weight: volume / 20, spokes: corners.map((corner) => subtract(corner, center)) };
    }),
  );
}

/** Jacobi's method: turns about each axis in turn, by at most 45°, to cancel the product of the other two. */
function principalAxes(moment: (u: Vec3, v: Vec3) => number): Quat {
  let rotation = NO_ROTATION;
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const [u, v] = [1, 2].map((step) => rotate(rotation, AXES[(turn + step) % 3]));
    const [uu, uv, vv] = [moment(u, u), moment(u, v), moment(v, v)];
    if (Math.abs(uv) <= NEGLIGIBLE * (uu + vv)) continue;
    // Tangents of the angle and of its half. Square roots give the same bits everywhere, unlike `Math.atan`.
    const cotangent = (uu - vv) / (2 * uv);
    const tangent = (cotangent < 0 ? -1 : 1) / (Math.abs(cotangent) + Math.sqrt(cotangent * cotangent + 1));
    const half = tangent / (1 + Math.sqrt(1 + tangent * tangent));
    rotation = normalizeQuat(multiply(rotation, [...scale(AXES[turn % 3], half), 1]));
  }
  return rotation;
}
