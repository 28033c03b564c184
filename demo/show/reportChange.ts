import { listNames, type Report } from "../files/Report.js";
import { COMPANION_SLOTS, COMPANIONS } from "./casting.js";
import type { LoadedShow } from "./loadShow.js";
import type { ShowSettings } from "./ShowSettings.js";

/** Says what a change has done that its user may not expect. */
export function reportChange(
  last: ShowSettings | undefined,
  { settings, lostTextures }: Pick<LoadedShow, "settings" | "lostTextures">,
  { warnings, notes }: Report,
): void {
  const { model, motion, camera } = settings;
  if (model !== last?.model) {
    const { missing, unreadable } = lostTextures;
    if (unreadable.length > 0)
      warnings.push(`Passed over ${listNames(unreadable)}: damaged, too large, or an image that cannot be shown here.`);
    if (missing.length > 0) {
      const textures = `texture${missing.length > 1 ? "s" : ""} ${listNames(missing)}`;
      warnings.push(`“${model.file.name}” came without its ${textures}. Open its whole folder or zip.`);
    }
  }

  if (camera && camera !== last?.camera)
    notes.push(`“${camera.file.name}” has taken the view. Press “Free camera” to get it back.`);

  if (!last || motion === last.motion) return;
  const companions = (test: (slot: (typeof COMPANION_SLOTS)[number]) => boolean): string =>
    COMPANION_SLOTS.filter((slot) => last[slot] && test(slot))
      .map((slot) => `the ${COMPANIONS[slot]} “${last[slot]?.file.name}”`)
      .join(" and ");
  const [dropped, kept] = [companions((slot) => !settings[slot]), companions((slot) => settings[slot] === last[slot])];
  if (dropped)
    notes.push(`“${motion.file.name}” plays without ${dropped}, which the menus under Files can bring back.`);
  if (kept) notes.push(`“${motion.file.name}” keeps ${kept}, which came with it.`);
}
