// Two oddities of real files that would handicap babylon-mmd in a comparison. Both sides get both repairs.
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";

const VMD = { keyCount: 50, firstKey: 54, keyBytes: 111, physicsSwitch: 49, switchOff: 0x630f } as const;

/** Zeroes each NaN in a rigid body's rotation, on which Bullet would slow tenfold. */
export function zeroNanRotations(mesh: Mesh): void {
  for (const body of (mesh.metadata as { rigidBodies: { shapeRotation: number[] }[] }).rigidBodies) {
    body.shapeRotation = body.shapeRotation.map((angle) => angle || 0);
  }
}

/** Switches physics on in an old motion, which keeps curve data in each key's switch and so loads with it off. */
export function switchOldKeysOn(vmd: Uint8Array): Uint8Array {
  const repaired = new Uint8Array(vmd);
  const view = new DataView(repaired.buffer);
  for (let key = 0; key < view.getUint32(VMD.keyCount, true); key++) {
    const at = VMD.firstKey + key * VMD.keyBytes + VMD.physicsSwitch;
    if (view.getUint16(at) !== VMD.switchOff) view.setUint16(at, 0);
  }
  return repaired;
}
