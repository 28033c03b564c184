import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  SphereGeometry,
} from "three";
import type { RigBody } from "../../rigid/RigBody.js";
import type { PrimitiveGeometry } from "../../solver/primitives.js";
import { bindNode } from "../bindNode.js";

/** The segments around a round shape. */
const SEGMENTS = 8;

/** Returns wireframes that follow a model's bodies, at the sizes that those have now. Simulated ones are green. */
export function drawBodies(bodies: readonly RigBody[]): Group {
  const [anchored, simulated] = ["#f88", "#8f8"].map(
    (color) => new MeshBasicMaterial({ color, wireframe: true, depthTest: false, transparent: true, opacity: 0.4 }),
  );
  const group = new Group();
  for (const body of bodies) {
    for (const { geometry } of body.shapes) {
      const mesh = new Mesh(geometryOf(geometry as PrimitiveGeometry), body.type === "dynamic" ? simulated : anchored);
      group.add(mesh);
      bindNode(body, mesh);
    }
  }
  return group;
}

function geometryOf(shape: PrimitiveGeometry): BufferGeometry {
  if (shape.kind === "sphere") return new SphereGeometry(shape.radius, SEGMENTS, SEGMENTS / 2);
  if (shape.kind === "capsule") return new CapsuleGeometry(shape.radius, shape.length, SEGMENTS / 4, SEGMENTS);
  const { x, y, z } = shape.halfExtents;
  return new BoxGeometry(2 * x, 2 * y, 2 * z);
}
