import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { afterAll, describe, expect, it } from "vitest";
import { optimize } from "../../tools/dialect/optimize.js";
import { checkFunctionsExist, patchLibrary, translate } from "../../tools/dialect/translate.js";

mkdirSync(".cache", { recursive: true });
const folder = mkdtempSync(".cache/dialect-test-");
afterAll(() => rmSync(folder, { recursive: true }));

const IMPORTS = `
import { Memory } from "../../assembly/base/memory";
import { Floats } from "../../assembly/math/floats";`;

function translated(source, flavor = "release") {
  writeFileSync(`${folder}/sample.ts`, source + IMPORTS);
  return translate(flavor, `${folder}/sample.ts`);
}

async function exportsOf(source) {
  const binary = optimize((await translated(source)).code, "release");
  return (await WebAssembly.instantiate(binary)).instance.exports;
}

/** Whether the compiler has left a function of this name, where it could have inlined it. */
const isCalled = ({ code }, name) => Buffer.from(code).includes(`sample/${name}`);

describe("a value type", () => {
  it("is copied whole, with its wide and narrow fields, and leaves its neighbour alone", async () => {
    const { copied } = await exportsOf(`
      @value class Mixed { flag: bool; lanes: Floats; count: i32; time: f64; last: f64; }
      @unmanaged class Owner { first: Mixed; second: Mixed; after: f64; }
      export function copied(): f64 {
        const owner = Memory.allocate<Owner>();
        owner.after = 100;
        owner.first.last = 7;
        owner.second = owner.first;
        return owner.second.last + owner.after;
      }`);
    expect(copied()).toBe(107);
  });

  it("cannot be rebound in a loop", async () => {
    const source = `
      @value class Sum { lanes: Floats; }
      function next(sum: Sum): Sum { const made = Memory.temporary<Sum>(); made.lanes = sum.lanes + sum.lanes; return made; }
      export function loop(sum: Sum, count: i32): f32 {
        for (let i = 0; i < count; i++) sum = next(sum);
        return sum.lanes.x();
      }`;
    await expect(exportsOf(source)).rejects.toThrow("cannot be rebound in a loop");
  });
});

describe("inlining", () => {
  const functions = `
    function brief(x: i32): i32 { return x + 1; }
    export function both(x: i32): i32 { return brief(x) + lengthy(x); }`;

  it("follows the file's declaration, and a function's opting out", async () => {
    const lengthy = "function lengthy(x: i32): i32 { return x * x; }";
    expect(isCalled(await translated(`${functions}\n${lengthy}`), "brief")).toBe(true);
    const declared = await translated(`// @inline-all\n${functions}\n/** @noinline */\n${lengthy}`);
    expect(isCalled(declared, "brief")).toBe(false);
    expect(isCalled(declared, "lengthy")).toBe(true);
  });

  it("leaves out a function that opts out though it takes a value, and refuses to give that a temporary", async () => {
    const source = (argument) => `
      @value class Pair { a: Floats; b: Floats; }
      /** @noinline */ function total(pair: Pair, times: i32): f32 { return times ? total(pair, times - 1) + pair.b.x() : 0; }
      export function sample(times: i32): f32 { const pair = ${argument}; pair.b = f32x4.splat(2); return total(pair, times); }
      export function other(pair: usize): f32 { return total(changetype<Pair>(pair), 1); }`;
    expect((await exportsOf(source("Memory.allocate<Pair>()"))).sample(3)).toBe(6);
    await expect(exportsOf(source("Memory.temporary<Pair>()"))).rejects.toThrow("Nor can a @noinline function");
  });

  it("has cold code call a bulky function, and no other code", async () => {
    const source = (hot, cold) => `${hot}
      import { multiply } from "../../assembly/math/quat";
      ${cold} export function square(x: f32): f32 { return multiply(f32x4.splat(x), f32x4.splat(x)).w(); }`;
    const callsMultiply = async (text) => Buffer.from((await translated(text)).code).includes("quat/multiply");
    expect(await callsMultiply(source("", ""))).toBe(false);
    expect(await callsMultiply(source("", "/** @cold */"))).toBe(true);
    expect(await callsMultiply(source("// @cold-all", ""))).toBe(true);
    expect((await exportsOf(source("", "/** @cold */"))).square(3)).toBe(-18);
  });
});

describe("the build fails", () => {
  it.each([
    [
      "for a value type that is larger than the dialect predicts",
      "@unmanaged class Base { lanes: Floats; } @value class Grown extends Base { more: Floats; }",
      /sample\.ts:1: The compiler gives Grown 2 vectors, and the dialect 1/,
    ],
    [
      "for a class with the name of a value type",
      `import "../../assembly/math/Vec3x4"; @unmanaged class Vec3x4 { x: f32; }`,
      "A @value class is named Vec3x4 too",
    ],
    [
      "for a shared field that scripts cannot reach",
      "@shared @unmanaged class Sample { count: i64; }",
      "Scripts cannot reach a field of type i64",
    ],
    [
      "for a shared record that inherits fields",
      "@unmanaged class Base { a: f32; } @shared @unmanaged class Sample extends Base { b: f32; }",
      "A @shared class cannot extend another",
    ],
    [
      "for a shared enum with a computed value",
      "enum Flag { On = 1 << 2 } @shared @unmanaged class Sample { flag: Flag; }",
      "only plain integers",
    ],
    ["for a @noinline that has no effect", "/** @noinline */ function plain(): void {}", "@noinline has no effect"],
    [
      "for an assert that could not be taken out",
      "export function sample(x: i32): i32 { return assert(x); }",
      "An assert must be a statement of its own",
    ],
  ])("%s", (_name, source, message) => expect(translated(source)).rejects.toThrow(message));

  it("for a patch of the compiler's library that finds nothing, or too much", () => {
    expect(() => patchLibrary("rt/tlsf", "no such text", "")).toThrow("holds it 0 times");
    expect(() => patchLibrary("rt/gone", "max(", "")).toThrow("holds it 0 times");
    expect(() => patchLibrary("rt/tlsf", "function", "")).toThrow(/holds it \d\d times/);
  });

  it("for a phase whose function is gone", () => {
    const program = { module: { hasFunction: (name) => name === "kept" } };
    expect(() => checkFunctionsExist(program, ["kept", "renamed"])).toThrow(/names no function with renamed\./);
  });
});

it("gives scripts a shared record's offsets as the compiler laid them out", async () => {
  const { records } = await translated(`
    enum Mode { Off, On = 5, Auto }
    @shared @value class Inner { lanes: Floats; }
    @shared @unmanaged class Outer { flag: bool; time: f64; inner: Inner; mode: Mode; }`);
  expect(records).toContain("bytes: 48,\n  offsets: { flag: 0, time: 8, inner: 16, mode: 32 }");
  expect(records).toContain("Mode = { Off: 0, On: 5, Auto: 6 }");
});

describe("the table of commands", () => {
  const commands = (kinds) => `
    enum CommandEffect { Define, Change }
    enum CommandSubject { World, Body, Cloth }
    enum CommandKind { ${kinds} }
    const EFFECTS = memory.data<u8>([]);
    const SUBJECTS = memory.data<u8>([]);
    export function row(kind: i32): i32 { return 10 * load<u8>(EFFECTS + kind) + load<u8>(SUBJECTS + kind); }`;

  it("gives the kernel and the scripts the same rows, from the tags", async () => {
    const source = commands("/** @command Change Cloth overwrites */ Tint, /** Adds. @command Define Body */ Add");
    const { row } = await exportsOf(source);
    expect([row(0), row(1)]).toEqual([12, 1]);
    expect((await translated(source)).records).toContain(
      '[{"effect":1,"subject":2,"overwrites":true},{"effect":0,"subject":1,"overwrites":false}]',
    );
  });

  it.each([
    ["a kind with no tag", commands("/** @command Define Body */ Add, Bare"), "The comment of Bare must end in"],
    ["an unknown subject", commands("/** @command Define Rope */ Add"), "Rope is no CommandSubject"],
    ["a numbered kind", commands("/** @command Define Body */ Add = 3"), "whose members count from 0"],
    ["a missing column", commands("").replaceAll("SUBJECTS", "OTHERS"), "const SUBJECTS = memory.data<u8>([])"],
  ])("fails the build for %s", (_name, source, message) => expect(translated(source)).rejects.toThrow(message));
});
