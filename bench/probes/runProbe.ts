// Measurements that need a process in which nothing has run yet.
import { fork } from "node:child_process";
import type { Probes } from "./child.js";

export function runProbe<Name extends keyof Probes>(
  name: Name,
  ...parameters: Parameters<Probes[Name]>
): ReturnType<Probes[Name]> {
  // V8 drops the bytecode of functions that have not run for a while, which would count as memory given back.
  const execArgv = [...process.execArgv, "--no-flush-bytecode"];
  const child = fork(new URL("child.ts", import.meta.url), { execArgv, serialization: "advanced" });
  return new Promise<unknown>((resolve, reject) => {
    let answer: unknown;
    child.on("message", (message) => (message === "ready" ? child.send([name, parameters]) : (answer = message)));
    child.on("error", reject);
    child.on("close", (code) =>
      answer ? resolve(answer) : reject(new Error(`The ${name} probe ended with code ${code}.`)),
    );
  }) as ReturnType<Probes[Name]>;
}
