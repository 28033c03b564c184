// Boxes and triangles as polytopes. There is one of each, which is valid until the next is asked for.
import { highest, splat } from "../math/floats";
import { Vec3, cross, dot, lengthSquared, normalize } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";
import { Polytope } from "./Polytope";
import { Shape, Solid } from "./Solid";

// prettier-ignore
const CUBE_VERTICES = memory.data<f32>([
  -1, -1, -1, 0,   1, -1, -1, 0,   -1, 1, -1, 0,   1, 1, -1, 0,
  -1, -1,  1, 0,   1, -1,  1, 0,   -1, 1,  1, 0,   1, 1,  1, 0,
], 16);
// prettier-ignore
const CUBE_LOOPS = memory.data<i32>([
  4, 0, 4, 6, 2,   4, 1, 3, 7, 5,
  4, 0, 1, 5, 4,   4, 2, 6, 7, 3,
  4, 0, 2, 3, 1,   4, 4, 5, 7, 6,
]);

const cube = Polytope.create(CUBE_VERTICES, 8, CUBE_LOOPS, 30);
const box = Polytope.create(CUBE_VERTICES, 8, CUBE_LOOPS, 30);
const triangle = Polytope.create(CUBE_VERTICES, 3, memory.data<i32>([3, 0, 1, 2]), 4);

/** A hull or a box as a polytope. That of a box is valid until the next box is asked for. */
export function polytopeOf(solid: Solid): Polytope {
  return solid.shape == Shape.Hull ? solid.geometry!.hull : boxWith(solid.halfExtents);
}

function boxWith(half: Vec3): Polytope {
  const scale = Vec3x4.repeat(half);
  for (let i = 0; i < 8; i++) box.vertices[i] = cube.vertices[i] * half;
  for (let i = 0; i < 6; i++) box.planes[i] = cube.planes[i].withW(half.spread(i >> 1));
  for (let i = 0; i < 2; i++) {
    box.vertexQuads[i].set(cube.vertexQuads[i].times(scale));
    box.planeQuads[i].offset = cube.planeQuads[i].normal.abs().dot(scale);
  }
  for (let i = 0; i < 3; i++) {
    box.edgeQuads[i].tail = cube.edgeQuads[i].tail.times(scale);
    box.edgeQuads[i].span = cube.edgeQuads[i].span.times(scale);
  }
  box.innerRadius = -highest(-half.withW(half.xxxx())).x();
  box.outerRadius = sqrt(lengthSquared(half));
  return box;
}

/**
 * A triangle as a polytope with one face, which looks at `viewer`. Each edge's normals span half a circle, to the
 * missing back.
 */
export function triangleFacing(a: Vec3, p: Vec3, q: Vec3, viewer: Vec3): Polytope {
  const front = normalize(cross(p - a, q - a));
  const isBehind = dot(front, viewer - a) < splat(0);
  const normal = isBehind.choose(-front, front);
  const b = isBehind.choose(q, p);
  const c = isBehind.choose(p, q);
  const corners = Vec3x4.gather(a, b, c, c);
  const normals = Vec3x4.repeat(normal);
  const offset = dot(normal, a);
  triangle.center = (a + b + c) * splat(1.0 / 3);
  triangle.vertices[0] = a;
  triangle.vertices[1] = b;
  triangle.vertices[2] = c;
  triangle.vertexQuads[0].set(corners);
  triangle.planes[0] = normal.withW(offset);
  triangle.planeQuads[0].normal = normals;
  triangle.planeQuads[0].offset = offset;
  const edges = triangle.edgeQuads[0];
  edges.tail = corners;
  edges.span = Vec3x4.gather(b, c, a, a) - corners;
  edges.left = normals;
  edges.right = -normals;
  return triangle;
}
