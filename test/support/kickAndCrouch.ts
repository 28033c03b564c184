import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/** The frames, at 60 Hz, after which the script repeats. */
export const KICK_AND_CROUCH_FRAMES = 300;

/** Each move takes a bone out to an offset and back between two frames. */
const MOVES = [
  { bone: "右足ＩＫ", from: 0, to: 40, offset: new Vector3(0, 8, -7) },
  { bone: "左足ＩＫ", from: 60, to: 100, offset: new Vector3(3, 6, 6) },
  { bone: "センター", from: 130, to: 290, offset: new Vector3(0, -5, 1) },
];

/** Returns what poses a model for a frame of a high kick forwards, a kick back and outwards, and a deep crouch. */
export function kickAndCrouch({ runtimeBones }) {
  const bones = MOVES.map(({ bone }) => runtimeBones.find(({ name }) => name === bone).linkedBone);
  const rests = bones.map(({ position }) => position.clone());
  return (frame) => {
    const time = frame % KICK_AND_CROUCH_FRAMES;
    MOVES.forEach(({ from, to, offset }, i) => {
      const reach = time > from && time < to ? (1 - Math.cos((2 * Math.PI * (time - from)) / (to - from))) / 2 : 0;
      bones[i].position = rests[i].add(offset.scale(reach));
    });
  };
}
