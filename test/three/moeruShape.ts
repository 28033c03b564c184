// An object of the shape of @moeru/three-mmd 0.1.0's `MMD`, which is not a dependency. Its file is mirrored in the
// places where that loader mirrors it, and its solvers spoil the bones if they are ever run.
import { PmdReader } from "babylon-mmd/esm/Loader/Parser/pmdReader.js";
import { PmxReader } from "babylon-mmd/esm/Loader/Parser/pmxReader.js";
import { BufferAttribute } from "three";
import { loadThreeMesh } from "../../scenes/harness/three.js";

const SDEF = 3;

const negate = (values, ...axes) => axes.forEach((axis) => (values[axis] = -values[axis]));

class Solver {
  off = new Set();

  constructor(mesh) {
    this.mesh = mesh;
  }

  update() {
    for (const bone of this.mesh.skeleton.bones) bone.rotateX(0.1);
  }

  isEnabled(bone) {
    return !this.off.has(bone);
  }

  setEnabled(bone, isOn) {
    this.off[isOn ? "delete" : "add"](bone);
  }
}

class Mmd {
  constructor(pmx, mesh) {
    Object.assign(this, { pmx, mesh, ikSolver: new Solver(mesh), grantSolver: new Solver(mesh) });
  }

  beforeUpdate() {}

  update(delta) {
    this.ikSolver.update();
    this.grantSolver.update();
    this.physics?.update(delta);
  }

  updateWithMixer(delta, mixer, options) {
    this.beforeUpdate();
    mixer.update(delta);
    this.update(delta, options);
  }

  dispose() {
    this.physics?.dispose();
    this.physics = undefined;
  }
}

export async function loadMoeru(bytes, extension = ".pmx") {
  const pmx = await (extension === ".pmd" ? PmdReader : PmxReader).ParseAsync(new Uint8Array(bytes).buffer);
  for (const { position } of [...pmx.vertices, ...pmx.bones, ...pmx.joints]) negate(position, 2);
  for (const { rotation } of pmx.joints) negate(rotation, 0, 1);
  for (const { shapePosition, shapeRotation } of pmx.rigidBodies) {
    negate(shapePosition, 2);
    negate(shapeRotation, 0, 1);
  }
  for (const { limitation } of pmx.bones.flatMap(({ ik }) => ik?.links ?? [])) {
    const { minimumAngle: least, maximumAngle: most } = limitation ?? {};
    if (limitation) for (const axis of [0, 1]) [least[axis], most[axis]] = [-most[axis], -least[axis]];
  }

  // three-stdlib makes the mesh, once the file no longer says PMX 2.1. The two loaders' differ in three things.
  const older = new Uint8Array(bytes);
  if (extension === ".pmx") new DataView(older.buffer).setFloat32(4, 2, true);
  const mesh = loadThreeMesh(older, extension);
  const { geometry } = mesh;
  geometry.userData = {};
  geometry.setIndex(Array.from(pmx.indices, (_, i) => pmx.indices[i + [0, 1, -1][i % 3]]));
  const mask = Float32Array.from(pmx.vertices, ({ weightType }) => Number(weightType === SDEF));
  geometry.setAttribute("mmdSdefMask", new BufferAttribute(mask, 1));
  return new Mmd(pmx, mesh);
}
