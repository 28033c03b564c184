/** What constraints need to know about the substeps of their batch of islands. */
@unmanaged
export class Substep {
  /** The length of a substep (s). */
  time: f32;
  /** The inverse of `time` (1/s). */
  rate: f32;
  /** The length of a metre in the world's units. */
  meter: f32;
}
