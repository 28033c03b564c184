// PMX 2.1's flip and impulse morphs, which babylon-mmd's loader drops.
import type { FlipMorphDef, ImpulseMorphDef, MorphEffectsDef } from "../core/morphs/MorphEffects.js";
import { describe } from "../support/checks.js";
import { finite, finiteVec3 } from "../support/repair.js";
import { quote } from "../support/text.js";
import { membersOf } from "./describeSkeleton.js";
import { MorphType } from "./pmx.js";
import type { PmxModel, PmxMorph } from "./PmxModel.js";

/** Whether a morph is of a kind that only PMX 2.1 has. */
export function isFlipOrImpulse({ type }: PmxMorph): boolean {
  return type === MorphType.flip || type === MorphType.impulse;
}

/**
 * Puts the dropped morphs back among a loaded model's. Groups name their members by the file's numbers, so this mends
 * those too.
 */
export function withDroppedMorphs<Morph extends PmxMorph>(
  loaded: readonly Morph[],
  file: { readonly morphs: readonly PmxMorph[] },
): readonly (Morph | PmxMorph)[] {
  if (!Array.isArray(file?.morphs))
    throw new TypeError(`pmx must be what PmxReader has parsed, not ${describe(file)}.`);
  const parsed = file.morphs as readonly PmxMorph[];
  const kept = loaded.filter((morph) => !isFlipOrImpulse(morph));
  const expected = parsed.filter((morph) => !isFlipOrImpulse(morph));
  const other = [...expected, ...kept.slice(expected.length)].find(
    ({ name }, i) => kept[i]?.name !== name || !expected[i],
  );
  if (other) throw new RangeError(`pmx is not this model's file: only one has the morph ${quote(other.name)} there.`);
  const rest = kept.values();
  return parsed.map((morph) => (isFlipOrImpulse(morph) ? morph : (rest.next().value as Morph)));
}

/** Returns undefined for a model that has neither kind. Entries that name no morph or body do nothing. */
export function describeMorphEffects({ morphs, rigidBodies }: PmxModel): MorphEffectsDef | undefined {
  if (!morphs.some(isFlipOrImpulse)) return undefined;
  const flips: FlipMorphDef[] = [];
  const impulses: ImpulseMorphDef[] = [];
  morphs.forEach((_, morph) => {
    for (const { index, ratio } of membersOf(morphs, morph)) {
      const { type, indices = [], ratios = [], isLocals = [], velocities = [], torques = [] } = morphs[index];
      if (type === MorphType.flip) {
        const choices = Array.from(
          indices,
          (target, i) => morphs[target] && { morph: target, weight: finite(ratios[i]) },
        );
        flips.push({ morph, ratio, choices });
      }
      for (let i = 0; type === MorphType.impulse && i < indices.length; i++) {
        const [linear, angular] = [finiteVec3(velocities, 3 * i), finiteVec3(torques, 3 * i)];
        if (rigidBodies[indices[i]])
          impulses.push({ morph, ratio, body: indices[i], isLocal: isLocals[i], linear, angular });
      }
    }
  });
  return { flips, impulses };
}
