// The codes of the PMX format that the runtime reads.

export const BoneFlag = {
  tailIsBone: 0x0001,
  visible: 0x0008,
  appendsInModelSpace: 0x0080,
  appendsRotation: 0x0100,
  appendsPosition: 0x0200,
  afterPhysics: 0x1000,
} as const;

export const MorphType = { group: 0, vertex: 1, bone: 2, material: 8, flip: 9, impulse: 10 } as const;

export const ShapeType = { sphere: 0, box: 1, capsule: 2 } as const;

/** A rigid body's mode. In mode 2, the body gives its bone only a rotation. */
export const BodyMode = { followsBone: 0, simulated: 1, simulatedRotation: 2 } as const;

/** All but the first are PMX 2.1's. */
export const JointType = { sixAxisSpring: 0, sixAxis: 1, pointToPoint: 2, coneTwist: 3, slider: 4, hinge: 5 } as const;
