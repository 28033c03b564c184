// The codes of the PMX format that the runtime reads.

export const BoneFlag = {
  appendsInModelSpace: 0x0080,
  appendsRotation: 0x0100,
  appendsPosition: 0x0200,
  afterPhysics: 0x1000,
} as const;

export const MorphType = { group: 0, bone: 2, material: 8 } as const;

export const ShapeType = { sphere: 0, box: 1, capsule: 2 } as const;

/** A rigid body's mode. In mode 2, the body gives its bone only a rotation. */
export const BodyMode = { followsBone: 0, simulated: 1, simulatedRotation: 2 } as const;

export const JointType = { sixAxisSpring: 0 } as const;
