// A bone key's curve block has 16 bytes of Bézier handles: x1, y1, x2 and y2, each for X, Y, Z and rotation. It holds
// them in four rows, each of which starts a byte further on. MMD later took the first row's x1 of Z and of rotation for
// the physics switch, but some players, three.js among them, still read all the curves from that row.
import { BONE_KEY, FIELD_BYTES, PHYSICS_SWITCH } from "../../scenes/formats/writeVmd.js";

const ROWS = [0, 1, 2, 3];
const HANDLE = { x1: 0, y1: 4, x2: 8, y2: 12 };

/** The channels whose x1 shares a byte with the switch: Z and rotation. */
const SHARED_CHANNELS = [PHYSICS_SWITCH.offset, PHYSICS_SWITCH.offset + 1];

/** Where each copy of those two curves would start in a key. The last row begins past Z's x1, and so has no copy of Z. */
const COPIES = SHARED_CHANNELS.flatMap((channel) =>
  ROWS.filter((row) => row <= channel).map((row) => BONE_KEY.curves + row * FIELD_BYTES.curveRow + channel - row),
);

/**
 * Switches physics on in an old motion's key, unless that would change its easing in any player. "On" is an x1 of 0,
 * and a straight curve stays straight when its first handle moves to the origin.
 *
 * The switch does nothing on a bone without physics. But a motion with nearly all such keys off is taken for an old
 * one, whose switches this runtime ignores, those of the baked keys too.
 */
export function switchOnIfStraight(key: Uint8Array): Uint8Array {
  const { x1, y1, x2, y2 } = HANDLE;
  if (!COPIES.every((at) => key[at + x1] === key[at + y1] && key[at + x2] === key[at + y2])) return key;
  const copy = Uint8Array.from(key);
  for (const at of COPIES) copy[at + x1] = copy[at + y1] = 0;
  return copy;
}
