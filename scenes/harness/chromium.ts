import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome.exe"];

/** The browser that YUREMONO_CHROMIUM names, or else the first on PATH. Undefined if there is none. */
export const chromiumPath =
  process.env.YUREMONO_CHROMIUM ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => PROGRAMS.map((program) => join(folder, program)))
    .find(existsSync);

/** Launches Chromium headless, with WebGL drawn in software. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: chromiumPath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
}
