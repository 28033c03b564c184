import { expect, it, onTestFinished } from "vitest";
import { openChannel } from "../../src/solver/openChannel.js";
import { CommandKind } from "../../src/wasm/records.generated.js";
import { throwIfTrapped } from "./traps.js";

it.each(["inline", "transfer", "shared"])("notices a trap that the %s solver recovers from", async (threading) => {
  const faults = [];
  const channel = await openChannel({ threading }, (fault) => faults.push(fault));
  onTestFinished(() => channel.dispose());
  expect(channel.transport.threading).toBe(threading);

  // The world has no bodies, which only the checked build notices.
  channel.kernel.exports.queueCommand(channel.queue.pointer, CommandKind.SleepBody, 0, 0, 0);
  channel.submit();
  await channel.catchUp();

  expect(faults).toHaveLength(1);
  expect(throwIfTrapped).toThrow(
    /The kernel trapped: The index is outside the list\. \(assembly\/base\/Buffer\.ts:\d+, in/,
  );
});
