import { describe, expect, it } from "vitest";
import { checkItem } from "../../demo/files/checkItem.js";
import { droppedFiles } from "../../demo/files/droppedFiles.js";
import { findItems } from "../../demo/files/findItems.js";
import { pathOf } from "../../demo/files/paths.js";
import { Report } from "../../demo/files/Report.js";
import { castOf, companionsOf } from "../../demo/show/casting.js";
import { openFiles } from "../../demo/show/openFiles.js";
import { reportChange } from "../../demo/show/reportChange.js";
import { writePmx, writeVmd } from "../../scenes/index.js";
import { CAMERA, DANCE, LIPS, file, listed } from "./support.js";
import { zip } from "./zips.js";

const MODEL = writePmx({ bones: [{ name: "センター" }] });
const LARGER_MODEL = writePmx({ bones: Array.from({ length: 9 }, (_, i) => ({ name: `bone${i}` })) });
const cut = (bytes) => bytes.subarray(0, bytes.length - 30);
const quiet = () => {};
const pathsOf = (cast) => Object.values(cast).flatMap((item) => (item ? pathOf(item.file) : []));

/** Opens files on a stage that only parses its model. */
async function open(...files) {
  const report = new Report();
  let playing;
  const putOn = async (cast) => {
    if (cast.model) await checkItem(cast.model);
    playing = pathsOf(cast);
  };
  return { library: listed(await openFiles(files, putOn, quiet, report)), playing, report };
}

describe("a folder with one bad file", () => {
  it.each([
    ["a larger model", "bad.pmx", cut(LARGER_MODEL), /“bad.pmx” cannot be read as a model/],
    ["a smaller model", "bad.pmx", cut(MODEL), /“bad.pmx” cannot be read as a model/],
    ["a motion", "bad.vmd", writeVmd(DANCE).subarray(0, 100), /“bad.vmd” cannot be read as a motion/],
    ["a motion without keys", "light.vmd", writeVmd({}), /“light.vmd” has no keys for a model or a camera/],
    ["a pose", "bad.vpd", "", /“bad.vpd” cannot be read as a pose/],
    ["a zip", "bad.zip", "PK", /“bad.zip” cannot be read as a zip/],
    ["another kind of archive", "more.7z", "7z", /“more.7z”: of archives, only zips open/],
  ])("has its good model put on, and %s named in a warning", async (_, name, data, warning) => {
    const { playing, library, report } = await open(file(`a/${name}`, data), file("a/good.pmx", MODEL));
    expect([playing, library]).toEqual([["a/good.pmx"], ["model a/good.pmx"]]);
    expect(report.warnings).toEqual([expect.stringMatching(warning)]);
  });

  it("opens as a zip too, when that file's bytes have changed", async () => {
    const bytes = Buffer.from(await zip({ "bad.png": "image", "good.pmx": MODEL }, { level: 0 }));
    bytes[bytes.indexOf("image")]++;
    const { playing, report } = await open(file("a.zip", bytes));
    expect([playing, report.warnings]).toEqual([["a.zip/good.pmx"], [expect.stringMatching(/“bad.png” cannot be/)]]);
  });

  it("gives its other files when it is dropped and the disk refuses one", async () => {
    const entries = [
      { name: "long.png", file: (_, reject) => reject(new Error("Not found.")) },
      { fullPath: "/a/good.pmx", file: (resolve) => resolve(new Blob()) },
    ];
    const folder = {
      isDirectory: true,
      createReader: () => ({ readEntries: (resolve) => resolve(entries.splice(0)) }),
    };
    const report = new Report();
    const files = await droppedFiles({ items: [{ webkitGetAsEntry: () => folder }] }, report);
    expect([files.map(pathOf), report.text]).toEqual([
      ["a/good.pmx"],
      expect.stringMatching(/“long.png” cannot be read/),
    ]);
  });
});

describe("files that do not play", () => {
  it("are all named with the reason, in a zip too, and are no warning if they are sound", async () => {
    const contents = { "a.pmx": LARGER_MODEL, "prop.pmx": MODEL, "skin.png": "", "mic.x": "", "__MACOSX/._a.pmx": "" };
    const { report } = await open(file("a.zip", await zip(contents)), file("readme.txt"));
    expect(report).toEqual({
      warnings: [],
      notes: [
        "Passed over “readme.txt”, “mic.x”: not a model, motion, pose, texture or music.",
        "Also in the menus under Files: “prop.pmx”.",
      ],
    });
  });

  it("are all named in the error when none does", async () => {
    const opening = open(file("a.pmx", cut(LARGER_MODEL)), file("b.pmx", cut(MODEL)), file("c.txt"));
    await expect(opening).rejects.toThrow(/“b.pmx” cannot.*\n“a.pmx” cannot.*\nPassed over “c.txt”/);
  });
});

describe("a new dance", () => {
  const KEYS = { dance: DANCE, other: DANCE, camera: CAMERA, lips: LIPS };
  const keyed = (path) => file(path, writeVmd(KEYS[/(\w+)\.vmd/.exec(path)?.[1]] ?? {}));
  const found = (...paths) => findItems(paths.map(keyed), quiet, new Report());
  const named = (items, path) => items.find(({ file }) => pathOf(file) === path);

  /** The settings after a cast is put on over the last, and what is said of that. */
  function change(last, cast) {
    const [settings, report] = [{ ...last, ...cast }, new Report()];
    reportChange(last, { settings, lostTextures: { missing: [], unreadable: [] } }, report);
    return [pathsOf(settings), report.text];
  }

  it("takes off the last one's music, camera and lip sync, and says so", async () => {
    const last = castOf(await found("dance.vmd", "song.wav", "camera.vmd", "lips.vmd"));
    expect(change(last, castOf(await found("other.vmd")))).toEqual([
      ["other.vmd"],
      expect.stringMatching(/^“other.vmd” plays without .*“song.wav”.*“camera.vmd”.*“lips.vmd”.*menus/),
    ]);
  });

  it("keeps the music that came with both, and says so", async () => {
    const items = await found("a/short/dance.vmd", "a/tall/other.vmd", "a/song.wav", "a/slow.wav");
    const last = { motion: items[0], music: named(items, "a/slow.wav") };
    const motion = named(items, "a/tall/other.vmd");
    expect(change(last, { motion, ...companionsOf(motion, items, last) })).toEqual([
      ["a/tall/other.vmd", "a/slow.wav"],
      "“other.vmd” keeps the music “slow.wav”, which came with it.",
    ]);
  });

  it("brings what lies in its own folder, and nothing from another dance's or another drop", async () => {
    const items = await found("a/1/dance.vmd", "a/1/song.wav", "a/1/camera.vmd", "a/2/other.vmd", "a/2/song.wav");
    const library = [...items, ...(await found("a/2/lips.vmd"))];
    const of = (path) => pathsOf(companionsOf(named(items, path), library));
    expect([of("a/1/dance.vmd"), of("a/2/other.vmd")]).toEqual([["a/1/song.wav", "a/1/camera.vmd"], ["a/2/song.wav"]]);
  });
});
