import { describe, expect, it } from "vitest";
import { writeVmd } from "../../scenes/index.js";
import { findItems } from "../../demo/files/findItems.js";
import { findTexture } from "../../demo/files/findTexture.js";
import { LARGEST_FILE, ZIP_LIMITS } from "../../demo/files/limits.js";
import { pathOf } from "../../demo/files/paths.js";
import { Report } from "../../demo/files/Report.js";
import { CAMERA, DANCE, LIPS, file, listed } from "./support.js";
import { encodeGbk, windowsZip, zip } from "./zips.js";

const open = (...files) => findItems(files, () => {}, new Report());

/** What is said of files among which there is nothing to play. */
async function refusal(...files) {
  const report = new Report();
  expect(await findItems(files, () => {}, report)).toEqual([]);
  return report.text;
}

/** A zip of one model, whose headers claim this size for it. */
async function zipClaiming(size, data) {
  const bytes = Buffer.from(await zip({ "a.pmx": data }, { dataDescriptor: false }));
  bytes.writeUInt32LE(size, 22);
  bytes.writeUInt32LE(size, bytes.indexOf("PK\x01\x02") + 24);
  return bytes;
}

describe("opening loose files", () => {
  it("takes a motion in VMD's first format", async () => {
    expect(listed(await open(file("old.vmd", writeVmd({ ...DANCE, format: 1 }))))).toEqual(["motion old.vmd"]);
  });

  it("lists them by kind, the largest first, whatever their letter case", async () => {
    const items = await open(
      file("prop.pmx", "1"),
      file("song.MP3", "22"),
      file("Miku.PMD", "333"),
      file("readme.txt"),
    );
    expect(listed(items)).toEqual(["model Miku.PMD", "music song.MP3", "model prop.pmx"]);
  });

  it.each([
    ["bones and morphs", { ...DANCE, ...LIPS }, ["motion"]],
    ["a camera", CAMERA, ["camera"]],
    ["morphs alone", LIPS, ["face"]],
    ["bones and a camera", { ...DANCE, ...CAMERA }, ["camera", "motion"]],
  ])("knows a VMD of %s by its keys", async (_, keys, slots) => {
    expect((await open(file("a.vmd", writeVmd(keys)))).map(({ slot }) => slot)).toEqual(slots);
  });

  it.each([
    ["readme.txt", /“readme.txt”: not a model/],
    ["skin.png", /“skin.png”: .*together with their model/],
    ["miku.RAR", /“miku.RAR”: .*only zips open/],
    ["._miku.pmx", /^$/],
  ])("says what to do about %s alone", async (name, message) => expect(await refusal(file(name))).toMatch(message));

  it("refuses a motion past the size limit without reading it", async () => {
    const huge = { name: "a.vmd", size: LARGEST_FILE + 1 };
    expect(await refusal(huge)).toBe("“a.vmd” has 257 MB, and the limit for one file is 256 MB.");
  });
});

describe("opening a zip", () => {
  // In Shift-JIS, the second byte of 表 and of ソ is a backslash.
  const CONTENTS = { "表ソ/ミク.pmx": "model", "表ソ/tex/からだ.png": "image" };
  const renamed = (rename) => Object.fromEntries(Object.entries(CONTENTS).map(([path, data]) => [rename(path), data]));

  it.each([
    ["UTF-8 names", () => zip(CONTENTS)],
    ["Shift-JIS names", () => windowsZip(CONTENTS)],
    ["Shift-JIS names and backslashes", () => windowsZip(renamed((path) => path.replaceAll("/", "\\")))],
    [
      "macOS's metadata and decomposed, unmarked names",
      () =>
        zip(
          { ...renamed((path) => path.normalize("NFD")), "__MACOSX/表ソ/._ミク.pmx": "larger than the model" },
          { useUnicodeFileNames: false },
        ),
    ],
  ])("finds the model and its texture in one with %s", async (_, pack) => {
    const items = await open(file("a.zip", await pack()));
    expect(listed(items)).toEqual(["model a.zip/表ソ/ミク.pmx"]);
    const [{ file: model, batch }] = items;
    expect(await model.text()).toBe("model");
    expect(await findTexture("Tex\\からだ.PNG", model, batch.images).text()).toBe("image");
  });

  it.each([
    ["Chinese names in GBK", "神里绫华/神里绫华.pmx", "神里绫华/贴图/脸.png", encodeGbk],
    // The bytes of 头 in GBK are also sound UTF-8.
    ["a GBK name that could be UTF-8", "甘雨.pmx", "头.png", encodeGbk],
    ["one short name in GBK", "model.pmx", "脸.png", encodeGbk],
    ["one short name in Shift-JIS", "model.pmx", "顔.png", undefined],
    ["half-width kana in Shift-JIS", "ﾐｸ.pmx", "ﾃｸｽﾁｬ/ｽｶｰﾄ.png", undefined],
  ])("reads %s", async (_, model, texture, encode) => {
    const [item] = await open(file("a.zip", await windowsZip({ [model]: "", [texture]: "" }, encode)));
    expect([item.file, ...item.batch.images].map(pathOf)).toEqual([`a.zip/${model}`, `a.zip/${texture}`]);
  });

  it.each([
    ["Japanese names", CONTENTS, "tex\\からだ.png"],
    ["one name that could be UTF-8", { "model.pmx": "model", "头.png": "image" }, "头.png"],
  ])(
    "finds the texture that a model asks for in a GBK zip that shows its encoding badly: %s",
    async (_, contents, path) => {
      const [{ file: model, batch }] = await open(file("a.zip", await windowsZip(contents, encodeGbk)));
      expect(await findTexture(path, model, batch.images)?.text()).toBe("image");
    },
  );

  it("gives each of several models its own texture, in a zip within it too", async () => {
    const inner = await zip({ "b.pmx": "b", "skin.png": "b's" });
    const items = await open(file("all.zip", await zip({ "a.pmx": "aa", "skin.png": "a's", "b.zip": inner })));
    const skins = items.map(({ file, batch }) => findTexture("skin.png", file, batch.images).text());
    expect(await Promise.all(skins)).toEqual(["a's", "b's"]);
  });

  it("tells its progress by bytes", async () => {
    const told = [];
    await findItems(
      [file("a.zip", await zip({ "a.pmx": "123", "b.png": "4" }))],
      (...step) => told.push(step),
      new Report(),
    );
    expect(told).toEqual([
      ["Unpacking a.zip", 0],
      ["Unpacking a.zip", 0.75],
    ]);
  });

  it.each([
    ["is empty of bytes", () => "", /“a.zip” cannot be read as a zip/],
    ["is cut short", async () => (await zip(CONTENTS)).subarray(0, 150), /“a.zip” cannot be read as a zip/],
    [
      "has a changed byte",
      async () => {
        const bytes = Buffer.from(await zip(CONTENTS, { level: 0 }));
        return bytes.fill(0, bytes.indexOf("model"), bytes.indexOf("model") + 1);
      },
      /“ミク.pmx” cannot be unpacked. Is “a.zip” damaged/,
    ],
    ["has a password", () => zip(CONTENTS, { password: "39", zipCrypto: true }), /“a.zip” needs a password/],
    ["would unpack to too much", () => zipClaiming(ZIP_LIMITS.bytes + 1, "model"), /limit of 1024 MB/],
    ["holds more than it says", () => zipClaiming(10, Buffer.alloc(1e6)), /“a.pmx” cannot be unpacked/],
    [
      "nests too deep",
      async () => zip({ "b.zip": await zip({ "c.zip": await zip(CONTENTS) }) }),
      /“c.zip” lies inside/,
    ],
  ])("refuses one that %s", async (_, pack, message) => {
    expect(await refusal(file("a.zip", await pack()))).toMatch(message);
  });

  it("counts the entries of all zips against one limit", async () => {
    const hundred = await zip(Object.fromEntries(Array.from({ length: 100 }, (_, i) => [`${i}.txt`, ""])));
    const zips = Array.from({ length: ZIP_LIMITS.entries / 100 + 1 }, (_, i) => file(`${i}.zip`, hundred));
    expect(await refusal(...zips)).toContain("“100.zip” goes past the limit of 10000 zipped files");
  });
});

describe("finding a model's texture", () => {
  const find = (path, ...images) => {
    const found = findTexture(
      path,
      file("pack/miku/miku.pmx"),
      images.map((image) => file(image)),
    );
    return found && pathOf(found);
  };

  it.each([
    ["TEX\\Skin.PNG", "pack/miku/tex/skin.png"],
    [".\\tex\\\\skin.png ", "pack/miku/tex/skin.png"],
    ["skin.png", "pack/miku/skin.png"],
    ["..\\common\\skin.png", "pack/common/skin.png"],
  ])("follows %s as Windows does", (path, expected) => {
    expect(find(path, "pack/miku/skin.png", "pack/common/skin.png", "pack/miku/tex/skin.png")).toBe(expected);
  });

  describe("when nothing lies at its path", () => {
    it("takes the only image of that name under the model's folder", () => {
      expect(find("C:\\Users\\me\\skin.png", "pack/miku/tex/skin.png", "pack/rin/skin.png")).toBe(
        "pack/miku/tex/skin.png",
      );
    });

    it("takes neither another model's, nor one of two", () => {
      expect(find("skin.png", "pack/rin/skin.png")).toBeUndefined();
      expect(find("skin.png", "pack/miku/red/skin.png", "pack/miku/blue/skin.png")).toBeUndefined();
    });
  });
});
