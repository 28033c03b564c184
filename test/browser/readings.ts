// What the tests read of the demo in a tab.
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { characterDef } from "../../scenes/index.js";

const DEGREES = 180 / Math.PI;
const CHARACTER = characterDef({ cape: true });

/** For a poll, on a loaded machine that draws in software. */
export const SLOWLY = { timeout: 40_000 };

/** How far a twin tail is turned from where the head alone would hold it. The dance has no keys for hair. */
export async function hairBend(tab) {
  const rotationOf = async (bone) => Quaternion.FromRotationMatrix(Matrix.FromArray(await tab.boneMatrix(bone)));
  const cosine = Quaternion.Dot((await rotationOf("頭")).normalize(), (await rotationOf("左テール3")).normalize());
  return 2 * Math.acos(Math.min(1, Math.abs(cosine))) * DEGREES;
}

/** Which way the face points once the camera has moved, by the measure of `orbit`. */
export async function headYawWithCameraAt(tab, degrees) {
  await tab.orbit(degrees);
  await tab.step(90);
  const face = Vector3.TransformNormal(new Vector3(0, 0, -1), Matrix.FromArray(await tab.boneMatrix("頭")));
  return Math.atan2(face.x, -face.z) * DEGREES;
}

/** How far the cape is drawn from where the chest alone would hold it, which is where the file has it. */
export async function capeSwing(tab) {
  const drawn = await tab.page.evaluate(() => {
    const cape = demo.scene.getMeshByName("cape");
    cape.skeleton.prepare(true);
    return [...cape.getPositionData(true)];
  });
  const chest = Matrix.FromArray(await tab.boneMatrix("上半身2"));
  const { vertices, materials, bones } = CHARACTER;
  const origin = Vector3.FromArray(bones.find(({ name }) => name === "上半身2").position);
  const used = [...new Set(materials.find(({ name }) => name === "cape").indices)];
  const held = used.map((i) =>
    Vector3.TransformCoordinates(Vector3.FromArray(vertices[i].position).subtract(origin), chest),
  );
  // The loader numbers the vertices anew, so each is measured to the nearest.
  const points = held.map((_, i) => Vector3.FromArray(drawn, 3 * i));
  return Math.max(...points.map((point) => Math.min(...held.map((other) => Vector3.Distance(point, other)))));
}

export const frameTime = (tab) => tab.page.evaluate(() => demo.show.runtime.currentFrameTime);
export const seek = (tab, frame) => tab.page.evaluate((frame) => demo.show.runtime.seekAnimation(frame, true), frame);

export const textureSize = (tab) =>
  tab.page.evaluate(() => demo.show.runtime.models[0].mesh.metadata.materials[0].diffuseTexture.getSize());

export const contents = (tab) =>
  tab.page.evaluate(() => ({
    names: ["model", "motion"].map((slot) => document.querySelector(`#${slot}-menu`).value),
    models: demo.show.runtime.models.length,
    skeletons: demo.scene.skeletons.map(({ bones }) => bones.length),
    meshes: demo.scene.meshes.map(({ uniqueId }) => uniqueId),
    duration: demo.show.runtime.animationFrameTimeDuration,
    frame: demo.show.runtime.currentFrameTime,
  }));
