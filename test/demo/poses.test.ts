import { describe, expect, it } from "vitest";
import { findItems } from "../../demo/files/findItems.js";
import { readPose } from "../../demo/files/readPose.js";
import { Report } from "../../demo/files/Report.js";
import { encodeShiftJis } from "../../scenes/formats/shiftJis.js";
import { writeVmd } from "../../scenes/index.js";
import { DANCE, POSE_SHIFT, POSE_TEXT, file, listed } from "./support.js";
import { encodeGbk } from "./zips.js";

describe("a VPD pose", () => {
  it.each([
    ["Shift-JIS", Uint8Array.from(encodeShiftJis(POSE_TEXT))],
    ["GBK", Uint8Array.from(encodeGbk(POSE_TEXT))],
    ["UTF-8", POSE_TEXT],
    ["UTF-8 with a byte order mark", `\ufeff${POSE_TEXT}`],
    ["UTF-16", Buffer.from(`\ufeff${POSE_TEXT}`, "utf16le")],
    ["lines that end in blanks", POSE_TEXT.replaceAll("\r\n", " \t\n")],
  ])("is read from %s", async (_, data) => {
    expect((await readPose(file("a.vpd", data))).bones).toEqual({
      センター: { position: [POSE_SHIFT, 0, 0], rotation: [0, 0, 0, 1] },
      右腕: { rotation: [0, 0, 0.6, 0.8] },
    });
  });

  it.each([
    ["is cut short", POSE_TEXT.slice(0, POSE_TEXT.indexOf("0.600000"))],
    ["is something else", "Read me."],
  ])("is refused if it %s", (_, text) =>
    expect(readPose(file("a.vpd", text))).rejects.toThrow("“a.vpd” cannot be read as a pose"),
  );

  it("is listed after any dance, and as a face if it has morphs alone", async () => {
    const smile = "Vocaloid Pose Data file\n\nmiku.osm;\n0;\n\nMorph0{笑い\n  1.0;\n}\n";
    const files = [file("stand.VPD", POSE_TEXT), file("smile.vpd", smile), file("small.vmd", writeVmd(DANCE))];
    expect(listed(await findItems(files, () => {}, new Report()))).toEqual([
      "motion small.vmd",
      "motion stand.VPD",
      "face smile.vpd",
    ]);
  });
});
