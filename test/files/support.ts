import { writePmd, writeVmd } from "../../scenes/index.js";
import { play, rotationOf } from "../support/rigs.js";

export const yaw = (angle) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];

/** The angle by which a bone is turned about Y in model space. */
export const yawOf = (bone) => rotationOf(bone).toEulerAngles().y;

/** Plays a generated PMD, with these bones held in a pose, for two frames. */
export async function posePmd(def, pose = {}, factory = undefined) {
  const boneKeys = Object.entries(pose).flatMap(([bone, key]) => [0, 60].map((frame) => ({ bone, frame, ...key })));
  const fixture = { extension: ".pmd", motion: writeVmd({ boneKeys }), options: { buildPhysics: false } };
  const dancer = await play(writePmd(def), fixture, factory);
  dancer.run(2);
  return dancer;
}

/** A head whose eyes come before 両目, as in most files. One eye has a tail, and the other has none. */
export const FACE = {
  bones: [
    { name: "センター" },
    { name: "頭", parent: "センター", position: [0, 10, 0] },
    { name: "左目", parent: "頭", position: [0.4, 11, -1], tail: "左目先", follows: "両目" },
    { name: "右目", parent: "頭", position: [-0.4, 11, -1], follows: "両目" },
    { name: "左目先", parent: "左目", position: [0.4, 11, -2] },
    { name: "両目", parent: "頭", position: [0, 13, -1] },
  ],
};

export const ARM = {
  bones: [
    { name: "腕" },
    { name: "腕捩", parent: "腕", position: [0, 2, 0] },
    { name: "腕捩1", parent: "腕", position: [0, 1, 0], shares: { from: "腕捩", percent: 25 } },
    { name: "袖", parent: "腕", follows: "腕捩" },
  ],
};

export const LEG = {
  bones: [
    { name: "左足", position: [0, 10, 0] },
    { name: "左ひざ", parent: "左足", position: [0, 5, -0.2] },
    { name: "左足首", parent: "左ひざ" },
    { name: "左足ＩＫ" },
  ],
  chains: [{ bone: "左足ＩＫ", target: "左足首", links: ["左ひざ", "左足"] }],
};

/** Three chains that pull one link three ways, so that the last to be solved wins. */
export const tugOfWar = (order) => ({
  bones: [
    { name: "root" },
    { name: "link", parent: "root" },
    { name: "tip", parent: "link", position: [0, 0, 1] },
    { name: "east", parent: "root", position: [1, 0, 0] },
    { name: "up", parent: "root", position: [0, 1, 0] },
    { name: "west", parent: "root", position: [-0.6, 0, 0.8] },
  ],
  chains: order.map((bone) => ({ bone, target: "tip", links: ["link"] })),
  bodies: [{ name: "loose" }, { name: "held", bone: "up" }],
});
