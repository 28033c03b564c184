/** What the constraints of a group need to know of its substeps. */
@unmanaged
export class Substep {
  /** Seconds, and their inverse. */
  time: f32;
  rate: f32;
  /** Units to a metre. */
  meter: f32;
}
