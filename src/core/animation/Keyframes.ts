// A motion's keys as plain data, typed by shape. Each track's keys are in rising order of their frames.

/** The keys of a bone that turns. */
export interface RotationTrack {
  readonly frameNumbers: Uint32Array;
  /** A quaternion for each key. */
  readonly rotations: Float32Array;
  /** For each key, the Bézier curve that leads to it: x1, x2, y1 and y2, from 0 to 127. */
  readonly rotationInterpolations: Uint8Array;
}

/** The keys of a bone that moves. */
export interface PositionTrack {
  readonly frameNumbers: Uint32Array;
  /** For each key, the bone's shift from its rest position. */
  readonly positions: Float32Array;
  /** For each key, a curve for each axis, laid out as in `RotationTrack`. */
  readonly positionInterpolations: Uint8Array;
}

/** A bone's rotation keys, each of which also switches the bone's rigid bodies. */
export interface BoneTrack extends RotationTrack {
  /** For each key, 1 to simulate the bodies, and 0 to make them follow the bone. */
  readonly physicsToggles: Uint8Array;
}

/** The keys of a morph. */
export interface WeightTrack {
  readonly frameNumbers: Uint32Array;
  readonly weights: Float32Array;
}

/** The keys that show or hide the model, and switch its IK chains. Each holds until the next. */
export interface PropertyTrack {
  readonly frameNumbers: Uint32Array;
  /** For each key, 1 to show the model and 0 to hide it. */
  readonly visibles: Uint8Array;
  /** Returns the switch of one of the track's IK chains at each key. */
  getIkState(chain: number): Uint8Array;
}

/** All the tracks of one motion. */
export interface Keyframes {
  /** The frame of the last key. */
  readonly endFrame: number;
  readonly boneTracks: readonly BoneTrack[];
  readonly movableBoneTracks: readonly (BoneTrack & PositionTrack)[];
  readonly morphTracks: readonly WeightTrack[];
  readonly propertyTrack: PropertyTrack;
}

/** What each of a motion's tracks drives in one model. Bone tracks are numbered with the movable ones last. */
export interface TrackBinding {
  /** For each bone track, its bone, or `NO_BONE`. */
  readonly bones: readonly number[];
  /** For each bone track, the rigid bodies that it switches. The list is read anew in each frame. */
  readonly bodies: readonly (readonly number[] | null)[];
  /** For each morph track, its morphs. */
  readonly morphs: readonly (readonly number[] | null)[];
  /** For each of the property track's IK chains, its place in the model's `ikSolverStates`, or −1. */
  readonly ikSwitches: ArrayLike<number>;
}
