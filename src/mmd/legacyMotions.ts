// Older MMD kept curve data in the bytes that later became each key's physics switch, so those keys load as "off". Such
// a legacy motion gives itself away by switching off bones that have no physics to switch.

/** A motion is taken for a legacy one if more than this share of such keys are "off". */
const MIN_SHARE_OFF = 0.9;

/** One track's physics switches: for each key, 1 is on and 0 is off. */
export type PhysicsSwitches = Uint8Array | readonly number[];

/** What the test for a legacy motion reads of a VMD file's bone track. */
export interface VmdBoneTrack {
  /** The name of the track's bone. */
  readonly name: string;
  readonly physicsToggles: PhysicsSwitches;
}

/**
 * Whether a motion is older than physics switches.
 *
 * @param isPlain Whether a track's name finds a bone of the model that carries no dynamic body.
 */
export function isLegacyMotion(tracks: readonly VmdBoneTrack[], isPlain: (name: string) => boolean): boolean {
  return areLegacySwitches(tracks.flatMap(({ name, physicsToggles }) => (isPlain(name) ? [physicsToggles] : [])));
}

/** Whether the switches of tracks that have no physics to switch are those of a legacy motion. */
export function areLegacySwitches(tracks: readonly PhysicsSwitches[]): boolean {
  let keys = 0;
  let off = 0;
  for (const switches of tracks) {
    keys += switches.length;
    for (const isOn of switches) if (!isOn) off++;
  }
  return off > MIN_SHARE_OFF * keys;
}
