import { type Browser, chromium } from "playwright-core";
import { findProgram } from "./findProgram.js";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome.exe"];

/** The browser that YUREMONO_CHROMIUM names, or else the first on PATH. Undefined if there is none. */
export const chromiumPath = findProgram("YUREMONO_CHROMIUM", PROGRAMS);

/** Launches Chromium headless, with WebGL drawn in software. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: chromiumPath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
}
