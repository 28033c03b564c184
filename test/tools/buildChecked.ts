// Runs once, before the tests of the checked build, with the dialect that `npm run build` left in .cache.
import { execFileSync } from "node:child_process";

export function setup() {
  execFileSync(process.execPath, [".cache/dialect/build.js", "--checked"], { stdio: "inherit" });
}
