import { pathOf, withPath } from "../../demo/files/paths.js";

export const file = (path, data = "") => withPath(new Blob([data]), path);
export const listed = (items) => items.map(({ slot, file }) => `${slot} ${pathOf(file)}`);

export const DANCE = { boneKeys: [{ bone: "センター", frame: 0 }] };
export const CAMERA = { cameraKeys: [{ frame: 0 }] };
export const LIPS = { morphKeys: [{ morph: "あ", frame: 0, weight: 1 }] };

export const POSE_SHIFT = 2.5;

/** A VPD file, laid out as MMD writes one. */
export const POSE_TEXT = `Vocaloid Pose Data file

miku.osm;\t\t// 親ファイル名
2;\t\t\t\t// 総ポーズボーン数

Bone0{センター
  ${POSE_SHIFT},0.000000,0.000000;\t\t\t\t// trans x,y,z
  0.000000,0.000000,0.000000,1.000000;\t\t// Quaternion x,y,z,w
}

Bone1{右腕
  0.000000,0.000000,0.000000;\t\t\t\t// trans x,y,z
  0.000000,0.000000,0.600000,0.800000;\t\t// Quaternion x,y,z,w
}

`.replaceAll("\n", "\r\n");
