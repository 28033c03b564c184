// Playwright drives only its own build of Firefox, so the installed one is simply started on a page.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findProgram } from "../../scenes/harness/findProgram.js";

export const firefoxPath = findProgram("YUREMONO_FIREFOX", ["firefox", "firefox-esr", "firefox.exe"]);

/** A new profile would call Mozilla's services. With no names and no proxy it reaches only the page's address. */
const PREFERENCES = 'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n';

/** Shows a page in a headless Firefox until `outcome` settles, and returns that. Rejects if Firefox ends first. */
export async function showInFirefox<Result>(url: string, outcome: Promise<Result>): Promise<Result> {
  const profile = mkdtempSync(join(tmpdir(), "yuremono-firefox-"));
  writeFileSync(join(profile, "user.js"), PREFERENCES);
  const options = { stdio: "ignore", timeout: 100_000 } as const;
  const firefox = spawn(firefoxPath, ["--headless", "--no-remote", "--profile", profile, url], options);
  const exit = once(firefox, "exit");
  const failure = exit.then(([code, signal]) => Promise.reject(new Error(`Firefox ended with ${signal ?? code}.`)));
  try {
    return await Promise.race([outcome, failure]);
  } finally {
    firefox.kill();
    await exit;
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
