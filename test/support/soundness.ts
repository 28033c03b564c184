// What must hold of any output, whatever went in. Each check throws if it does not.
import { xyz } from "../world/parts.js";

const TOLERANCE = 1e-3;

/** Of a class of its own, so that it is never taken for a refusal. */
class Unsound extends Error {}

export function checkFinite(what, numbers) {
  for (let i = 0; i < numbers.length; i++)
    if (!Number.isFinite(numbers[i])) throw new Unsound(`${what} has ${numbers[i]} at ${i}.`);
}

function checkUnit(what, x, y, z, w = 0) {
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  if (!(Math.abs(length - 1) < TOLERANCE)) throw new Unsound(`${what} has the length ${length}.`);
}

export function checkBodies(bodies) {
  const drawn = { position: { x: 0, y: 0, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 } };
  bodies.forEach((body, i) => {
    body.readPose(drawn.position, drawn.rotation);
    checkFinite(`Body ${i}`, [body.position, drawn.position, body.linearVelocity, body.angularVelocity].flatMap(xyz));
    for (const { x, y, z, w } of [body.rotation, drawn.rotation]) checkUnit(`The rotation of body ${i}`, x, y, z, w);
  });
}

const isDistorted = ({ linkedBone: { scaling, rotationQuaternion } }) =>
  !scaling.equalsToFloats(1, 1, 1) || Math.abs(rotationQuaternion.length() - 1) > TOLERANCE;

/** @param mayBeDistorted Bones need not have pure rotations if one of them has been given something else. */
export function checkBones({ worldTransformMatrices: matrices, runtimeBones }, mayBeDistorted = false) {
  checkFinite("worldTransformMatrices", matrices);
  if (mayBeDistorted && runtimeBones.some(isDistorted)) return;
  for (let at = 0; at < matrices.length; at += 4)
    if (at % 16 < 12) checkUnit("An axis of a bone", matrices[at], matrices[at + 1], matrices[at + 2]);
}

/** The arrays that a garment of this material writes. */
export function surfacesOf({ mesh }, material = "cloth") {
  const part = mesh.metadata.meshes.find(({ name }) => name === material);
  return ["position", "normal"].map((kind) => part.getVertexBuffer(kind).getData());
}
