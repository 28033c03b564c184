// Figures made of the standard skeleton and of strands whose names and places a test chooses.
import { skeleton } from "../../scenes/character/rig/skeleton.js";
import { BALL_JOINT, play } from "../support/rigs.js";

/** Where each kind of thing usually hangs: its parent bone, and the start and the step of each strand. */
export const PLACES = {
  hair: [
    "頭",
    [
      [0, 17, 1],
      [0, -1, 0.1],
    ],
  ],
  ears: ["頭", ...mirrored([0.7, 18, 0], [0.1, 0.5, 0])],
  chest: ["上半身2", ...mirrored([0.5, 13.4, -0.4], [0, 0, -0.4])],
  sleeves: [
    "左ひじ",
    [
      [3.5, 12.5, 0],
      [0, -1, 0],
    ],
  ],
  cape: [
    "上半身2",
    ...[-1.2, -0.4, 0.4, 1.2].map((x) => [
      [x, 14.5, 0.8],
      [0, -2, 0.2],
    ]),
  ],
  wings: ["上半身2", ...mirrored([0.4, 13.6, 0.9], [1.5, 0.3, 0.5])],
  ribbons: [
    "上半身2",
    [
      [0, 14.6, -0.8],
      [0, -0.6, -0.1],
    ],
  ],
  skirt: ["下半身", ...mirrored([1, 11.3, -0.8], [0.3, -1.5, -0.3]), ...mirrored([1, 11.3, 0.8], [0.3, -1.5, 0.3])],
  tail: [
    "下半身",
    [
      [0, 10.6, 1],
      [0, -0.3, 1.5],
    ],
  ],
  accessories: [
    "左ひざ",
    [
      [1.2, 5, 0],
      [0, -0.4, 0],
    ],
  ],
};

function mirrored(start, step) {
  return [1, -1].map((side) => [start, step].map(([x, y, z]) => [side * x, y, z]));
}

/**
 * A figure with strands of two bodies at each of the places.
 *
 * @param names By place, the `name` and `englishName` of its bones and the `bodyName` of its bodies.
 */
export function figure(names) {
  const def = { bones: skeleton(), bodies: [], joints: [] };
  const add = (list, item) => list.push(item) - 1;
  for (const [place, { name = "", englishName = "", bodyName = "", bodyEnglishName = "" }] of Object.entries(names)) {
    const [carrier, ...strands] = PLACES[place];
    const anchor = add(def.bodies, { name: "", bone: carrier, mode: 0, mask: 0 });
    for (const [start, step] of strands) {
      const at = (steps) => start.map((value, axis) => value + steps * step[axis]);
      let [parent, above] = [carrier, anchor];
      for (const link of [0, 1]) {
        parent = add(def.bones, { name, englishName, parent, position: at(link) });
        const named = { name: bodyName, englishName: bodyEnglishName };
        const body = add(def.bodies, { ...named, bone: parent, position: at(link + 0.5), size: [0.1], mask: 0 });
        def.joints.push({ bodyA: above, bodyB: body, position: at(link), ...BALL_JOINT });
        above = body;
      }
    }
  }
  return def;
}

/** An `arrange` that leaves no bone or body a name. */
export function eraseNames({ metadata }) {
  for (const thing of [...metadata.bones, ...metadata.rigidBodies]) Object.assign(thing, { name: "", englishName: "" });
}

/** The kind of each body's part, or undefined. */
export const kindsOf = (model) =>
  model.bodies.map((body) => model.parts.find(({ bodies }) => bodies.includes(body))?.kind);

/** The kinds of a figure's simulated bodies, in the file's order and without repeats. */
export async function kindsIn(def, fixture = {}) {
  return [...new Set(kindsOf((await play(def, fixture)).model).filter(Boolean))];
}
