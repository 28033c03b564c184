// Reads the solver's block of format 1. This file is the only description of that layout, and must never follow the
// kernel. Things come in the order of their ids, and the block says neither which ids there are nor how large a cloth is.
import type { ClothState, DurableState } from "../DurableState.js";
import { POSE_WORDS, QUAD_WORDS, WordReader } from "./WordReader.js";

/** What the text of a snapshot says is in a world. The lists hold ids, in any order. */
export interface Inventory {
  readonly bodies: readonly number[];
  /** Those of the bodies that belong to no rig. */
  readonly actors: readonly number[];
  readonly colliderCount: number;
  readonly joints: readonly number[];
  readonly cloths: readonly ClothSize[];
}

export interface ClothSize {
  readonly id: number;
  readonly particleCount: number;
  readonly obstacleCount: number;
}

type BodyState = DurableState["bodies"][number];

// The sizes, in words, of the caches that are passed over.
const MEAN_VELOCITY_WORDS = 6;
const COLLIDER_WORDS = 13;
const JOINT_IMPULSE_WORDS = 18;
const MANIFOLD_WORDS = 45;
const RIG_CONTACT_WORDS = 15;

export function readSolverWords(block: Int32Array | undefined, inventory: Inventory): DurableState {
  const words = new WordReader(block);
  words.skip(1); // Whether the rigs' solver had to be rebuilt.
  const time = words.double();
  const bodies = new Map(ascending(inventory.bodies).map((id) => [id, readBody(words, id)]));
  words.skip(inventory.colliderCount * COLLIDER_WORDS);
  const joints = ascending(inventory.joints).map((id) => {
    words.skip(JOINT_IMPULSE_WORDS);
    const twist = words.float();
    words.skip(1); // Whether it is broken, which the text says too.
    return { id, twist };
  });
  const touches = readTouches(words);
  words.skip(1); // Whether any rig's body had a force.
  words.skip(words.int() * RIG_CONTACT_WORDS);
  const cloths = [...inventory.cloths].sort((a, b) => a.id - b.id).map((size) => readCloth(words, size));
  // The earliest files end here, without the actors' poses before the last step.
  if (!words.isAtEnd && words.flag()) {
    for (const id of ascending(inventory.actors))
      bodies.set(id, { ...(bodies.get(id) as BodyState), previousPose: words.pose() });
  }
  words.finish();
  return { time, bodies: [...bodies.values()], joints, touches, cloths };
}

function readBody(words: WordReader, id: number): BodyState {
  const state = { pose: words.pose(), velocity: words.velocity() };
  const [force, heldForce] = [words.velocity(), words.velocity()];
  words.skip(MEAN_VELOCITY_WORDS);
  const awakeTime = words.float();
  const [isAsleep, hasJumped, hasTarget] = [words.flag(), words.flag(), words.flag()];
  const target = hasTarget ? words.pose() : state.pose;
  const isTargetForOneStep = hasTarget && words.flag();
  const flags = { isAsleep, hasJumped, hasTarget, isTargetForOneStep };
  return { id, state, previousPose: state.pose, target, force, heldForce, awakeTime, ...flags };
}

/** Reads the actors' pairs of colliders, and returns those that the app had been told of. */
function readTouches(words: WordReader): DurableState["touches"] {
  const touches = [];
  for (let left = words.int(); left > 0; left--) {
    const [a, b] = [words.int(), words.int()];
    words.skip(POSE_WORDS + 1); // The relative pose of the last test, and whether a new test was due.
    if (words.flag()) touches.push({ a, b });
    while (words.flag()) words.skip(MANIFOLD_WORDS);
  }
  return touches;
}

/** Positions are relative to an origin, and a velocity is kept as the position one substep before. */
function readCloth(words: WordReader, { id, particleCount, obstacleCount }: ClothSize): ClothState {
  const origin = words.vector();
  const substep = words.float();
  const [position, velocity, target] = [0, 1, 2].map(() => new Float32Array(3 * particleCount));
  for (let start = 0; start < position.length; start += QUAD_WORDS) {
    const [now, before, skin] = [words.quad(), words.quad(), words.quad()];
    words.skip(2 * QUAD_WORDS); // The next targets and their normals, which every step replaces.
    for (let i = 0; i < QUAD_WORDS && start + i < position.length; i++) {
      position[start + i] = now[i] + origin[i % 3];
      velocity[start + i] = (now[i] - before[i]) / substep;
      target[start + i] = skin[i] + origin[i % 3];
    }
  }
  words.skip(obstacleCount * POSE_WORDS);
  return { id, position, velocity, target };
}

function ascending(ids: readonly number[]): number[] {
  return [...ids].sort((a, b) => a - b);
}
