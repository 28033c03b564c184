import type { PmxMorphDef } from "../formats/index.js";
import { radians } from "../math/curves.js";
import { fromEuler } from "../math/rotation.js";
import type { Figure } from "./Figure.js";
import { EXPRESSION_MORPHS, WIDE_PUPILS } from "./parts/expressions.js";

export function morphs({ mesh }: Figure): PmxMorphDef[] {
  return [
    ...EXPRESSION_MORPHS.map(({ name, englishName, panel }): PmxMorphDef => {
      return { name, englishName, panel, type: "vertex", offsets: mesh.vertexMorphs.get(name) ?? [] };
    }),
    {
      name: WIDE_PUPILS,
      englishName: "wide pupils",
      panel: "eye",
      type: "uv",
      offsets: mesh.uvMorphs.get(WIDE_PUPILS) ?? [],
    },
    {
      name: "照れ",
      englishName: "blush",
      type: "material",
      offsets: [{ material: "flush", operation: "add", diffuse: [0, 0, 0, 0.8] }],
    },
    {
      name: "首かしげ",
      englishName: "head tilt",
      type: "bone",
      offsets: [{ bone: "頭", rotation: fromEuler([0, 0, radians(10)]) }],
    },
    {
      name: "にっこり",
      englishName: "beam",
      type: "group",
      offsets: [
        { morph: "笑い", ratio: 1 },
        { morph: "あ", ratio: 0.8 },
        { morph: "上", ratio: 0.5 },
        { morph: "照れ", ratio: 1 },
      ],
    },
  ];
}
