// What the names of bones and bodies say, in Japanese, Chinese and English.
import type { Site } from "./Figure.js";
import type { PartKind } from "./PartKind.js";

interface Rule {
  readonly kind: PartKind;
  /** Where such a thing can hang. Authors copy bones and keep their names, so elsewhere the name is not believed. */
  readonly sites: readonly Site[];
  readonly words: RegExp;
}

const TRUNK: Site[] = ["upperTrunk", "waist"];
const BELOW_HEAD: Site[] = [...TRUNK, "arm", "leg"];
const ANYWHERE: Site[] = [...BELOW_HEAD, "head"];

/**
 * @param anywhere Patterns in katakana and Han characters, parted by spaces, which match anywhere in a name.
 * @param whole Patterns in Latin letters, which match whole words, so that a forearm is no ear.
 */
function rule(kind: PartKind, sites: Site[], anywhere: string, whole: string): Rule {
  const either = (patterns: string): string => patterns.replaceAll(" ", "|");
  return { kind, sites, words: new RegExp(`${either(anywhere)}|\\b(${either(whole)})s?\\b`) };
}

/**
 * The first rule that matches wins. So a hair ribbon is hair and a sleeve's hem is a sleeve, while a ribbon on the
 * chest is a ribbon and a ponytail is no tail.
 */
const RULES: readonly Rule[] = [
  rule("accessories", ANYWHERE, "イヤリング ピアス 耳[飾饰环環坠墜]", "earr?ing ear.ring"),
  rule(
    "hair",
    ANYWHERE,
    "[髪髮] ツインテ ポニ[ーテ] サイドテ [アホセ呆]毛 オ[サ下]ゲ [三ミ]ツ[編ア]ミ モミアゲ [刘劉瀏]海 [马馬]尾 [辫辮鬓鬢]",
    "[a-z]*(?<!c)hair[a-z]* [a-z]*[kg]ami bang fringe ahoge braid (pony|twin|pig|side).?tail",
  ),
  rule("hair", ["head", "upperTrunk"], "[发發] ヘア", "toufa liuhai"),
  rule("sleeves", [...TRUNK, "arm"], "[袖袂] ソデ", "[a-z]*sleeve sode cuff xiuzi"),
  rule(
    "cape",
    BELOW_HEAD,
    "マント ケープ クローク ポンチョ ショール 披[风風肩] 斗篷",
    "cape cloak mant(le|o)? poncho shawl pifeng",
  ),
  rule("other", ["waist", "leg"], "ズボン パンツ [裤褲]", "trouser pant"),
  rule("skirt", [...TRUNK, "leg"], "スカート [裙裾] スソ ^qz?\\s?\\d", "[a-z]*skirt[a-z]* suso hem qun(zi)?"),
  rule(
    "ribbons",
    ANYWHERE,
    "リボン ネクタイ マフラー スカーフ ストール ベルト ヒモ [紐帯带帶绳繩] 蝴蝶[结結] [领領]结 [围圍]巾",
    "ribbon ribon bow (neck|bow)?tie scarf muffler sash belt strap cord string obi himo",
  ),
  rule(
    "accessories",
    ANYWHERE,
    "[飾饰帽鈴铃鎖链鏈坠墜穗] カザリ アクセ ネックレス ペンダント チェーン ブレスレット フード [襟] 流[苏蘇]",
    "acc(essory|essorie)? ornament necklace pendant chain bracelet tassel bell hat hood collar",
  ),
  // These clothes are a skirt from the waist down, and a cape from the shoulders.
  rule(
    "skirt",
    ["waist", "leg"],
    "コート ドレス ワンピ エプロン ローブ 外套 燕尾 前[掛垂] [袴裳袍摆擺]",
    "coat(tail)? dress apron robe gown hakama",
  ),
  rule("cape", ["upperTrunk"], "コート ローブ 外套 羽織", "coat robe"),
  rule("wings", BELOW_HEAD, "[翼翅] 羽(?!織) ハネ ウィング", "wing hane tsubasa"),
  rule("tail", TRUNK, "尾 シッポ テール", "tail s[h]?ippo weiba"),
  rule("ears", ["head"], "耳 ミミ", "ear [a-z]*mimi"),
  rule("chest", TRUNK, "[胸乳] オッパイ ムネ チチ バスト", "breast bust boob chest oppai mune xiong"),
  rule("other", [...TRUNK, "leg"], "[尻臀腹腿] 太モモ", "butt(ock)? belly thigh"),
];

/** The English name that PmxEditor's lattice plug-in gives to every bone that it makes, of hair and sleeves too. */
const LATTICE_NAME = /^Skirt_\d+_\d+$/;

/** Something of a model that has names. One that is not from a file may lack the English one. */
export interface Named {
  readonly name: string;
  readonly englishName?: string;
}

/**
 * Returns the kind that the first telling name gives. English names come last, since they are often left over from
 * another bone.
 *
 * @param site Where the things hang, if that is known.
 */
export function kindByName(things: readonly Named[], site: Site | undefined): PartKind | undefined {
  const englishNames = things.map(({ englishName = "" }) => englishName).filter((name) => !LATTICE_NAME.test(name));
  for (const name of [...things.map(({ name }) => name), ...englishNames]) {
    const folded = fold(name);
    const found = RULES.find(({ sites, words }) => (!site || sites.includes(site)) && words.test(folded));
    if (found) return found.kind;
  }
  return undefined;
}

/** How far each katakana lies above its hiragana in Unicode. */
const KANA_DISTANCE = 0x60;

/** Spells a name in one width, in katakana and in lower case, with a space between its Latin words and numbers. */
function fold(name: string): string {
  return name
    .normalize("NFKC")
    .replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + KANA_DISTANCE))
    .replace(/([a-z])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])|([A-Za-z])(?=\d)|(\d)(?=[A-Za-z])/g, "$& ")
    .replace(/[\s_.-]+/g, " ")
    .toLowerCase();
}
