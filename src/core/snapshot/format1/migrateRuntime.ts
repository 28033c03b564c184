// Turns a runtime's snapshot of format 1 into durable data. The types and the layout here describe files that exist, and
// must never follow the kernel. Nothing is checked on the way in: the result is checked as that of any snapshot is.
import { type Format1Contents, migrateActors } from "../../../rigid/format1/migrateActors.js";
import { withLength } from "../../../solver/snapshot/checks.js";
import type { Snapshot } from "../../../solver/snapshot/container.js";
import type { ClothState } from "../../../solver/snapshot/DurableState.js";
import { POSE_WORDS, WordReader } from "../../../solver/snapshot/format1/WordReader.js";
import { packNumbers, packPoses, packVelocities } from "../../../solver/snapshot/rows.js";
import type { Transform, Vec3 } from "../../../support/tuples.js";
import type { SavedModel } from "../../frame/savedModel.js";
import type { SavedGarment } from "../../garment/savedGarment.js";
import type { Format1Layout } from "../../rig/Attachment.js";
import type { Rig } from "../../rig/Rig.js";
import { type SavedRig, checkSameBodies, checkSameGarments } from "../../rig/savedRig.js";
import type { SavedRigWorld } from "../../rig/savedRigWorld.js";
import type { SavedRuntime } from "../savedRuntime.js";

interface Format1Runtime extends Pick<SavedRuntime, "physics" | "frameTime" | "timeScale" | "isPlaying"> {
  readonly pace: SavedRuntime["playbackSpeed"];
  readonly models: readonly (Omit<SavedModel, "worlds" | "appliedBodyStates"> & {
    readonly stages: readonly number[];
    readonly takenStates: readonly number[];
  })[];
  /** Each has two blocks: the solver's words, then those of its rigs. */
  readonly stages: readonly Format1Stage[];
}

interface Format1Stage extends Pick<SavedRigWorld, "step" | "clock" | "origin"> {
  readonly scenery: {
    readonly windEpoch: number;
    readonly isWindDue: boolean;
    readonly ground: { readonly height: number; readonly body: number; readonly collider: number } | null;
    readonly contents: Format1Contents;
  };
  readonly rigs: readonly Format1Rig[];
}

type Format1Role = "anchor" | "held" | "steered" | "free";

interface Format1Rig extends Pick<SavedRig, "fingerprint" | "responses" | "awaitsReset" | "hasLeapt"> {
  readonly parts: { readonly bodies: readonly number[]; readonly colliders: readonly number[] };
  readonly roles: readonly Format1Role[];
  readonly nextRoles: readonly Format1Role[] | null;
  readonly garments: readonly Format1Garment[];
}

interface Format1Garment extends Pick<
  SavedGarment,
  "fingerprint" | "weight" | "rootMotion" | "groundHeight" | "awaitsReset" | "hasLeapt"
> {
  readonly cloth: number;
  readonly wind: SavedGarment["windVelocity"];
}

// The sizes, in words, of the corrections' state, which is passed over.
const RIG_TIMER_WORDS = 5;
const RIG_FLAG_WORDS = 3;
const BODY_WORDS = 28;
const ANCHOR_COUNTER_WORDS = 7;

/** Migrates all but the worlds, whose blocks cannot be read without the models. `migrateRigWorld` does those. */
export function migrateRuntime({ content }: Snapshot): SavedRuntime {
  const { pace, models, stages, ...others } = content as Format1Runtime;
  return {
    ...others,
    playbackSpeed: pace,
    models: models.map(({ stages, takenStates, ...model }) => ({
      ...model,
      worlds: stages,
      appliedBodyStates: takenStates,
    })),
    worlds: stages,
  };
}

/** Migrates one world. It throws if these rigs, and their garments, are not the saved ones. */
export function migrateRigWorld(
  { content, blocks }: Snapshot,
  index: number,
  present: readonly Rig[],
  nameOf: (rig: Rig) => string,
): SavedRigWorld {
  const { step, clock, origin, scenery, rigs } = (content as Format1Runtime).stages[index];
  const { windEpoch, isWindDue, ground, contents } = scenery;
  const layouts = withLength("world.rigs", rigs, present.length).map(({ fingerprint, garments }, i) => {
    checkSameBodies(nameOf(present[i]), fingerprint, present[i].def);
    const ofRig = present[i].attachments.map((attachment) => attachment.layOutAsFormat1());
    checkSameGarments(nameOf(present[i]), garments, ofRig);
    return ofRig;
  });

  const rigBodies = rigs.flatMap(({ parts }, i) => {
    const colliders = [...parts.colliders];
    return parts.bodies.map((id, body) => ({
      id,
      shapes: colliders.splice(0, present[i].def.bodies[body].collider ? 1 : 0),
    }));
  });
  const { actorWorld, cloths } = migrateActors(contents, blocks[2 * index], {
    bodies: ground ? [...rigBodies, { id: ground.body, shapes: [ground.collider] }] : rigBodies,
    ground: ground?.body,
    cloths: rigs.flatMap(({ garments }, i) =>
      layouts[i].map(({ vertices, obstacleCount }, k) => ({
        id: garments[k].cloth,
        particleCount: vertices.length,
        obstacleCount,
      })),
    ),
  });

  const words = new WordReader(blocks[2 * index + 1]);
  const migrated = rigs.map((rig, i) => ({
    ...readRig(words, rig),
    garments: rig.garments.map((garment, k) => ({
      ...readGarment(words, garment, layouts[i][k], cloths.find(({ id }) => id === garment.cloth) as ClothState),
      fingerprint: present[i].attachments[k].fingerprint,
    })),
  }));
  words.finish();
  const environment = { windEpoch, isWindDue, groundHeight: ground && ground.height, actorWorld };
  return { step, clock, origin, environment, rigs: migrated };
}

function readRig(words: WordReader, rig: Format1Rig): Omit<SavedRig, "garments"> {
  const { fingerprint, responses, roles, nextRoles, awaitsReset, hasLeapt } = rig;
  words.skip(RIG_TIMER_WORDS);
  const rootPose = packPoses([words.pose()]);
  const originShift = packNumbers(words.vector());
  words.skip(RIG_FLAG_WORDS + roles.length * BODY_WORDS);
  const anchors = [...bodiesIn(roles, "anchor"), ...bodiesIn(roles, "held")];
  const motions = anchors.map(() => readAnchor(words));
  return {
    fingerprint,
    responses,
    switchedOff: bodiesIn(roles, "held", "steered"),
    nextSwitchedOff: nextRoles && bodiesIn(nextRoles, "held", "steered"),
    awaitsReset,
    hasLeapt,
    rootPose,
    // Format 1 has no velocity for the root. It serves only to tell a jerk, and a restore counts as one anyway.
    rootVelocity: packVelocities([{ linear: [0, 0, 0], angular: [0, 0, 0] }]),
    originShift,
    anchors: Int32Array.from(anchors),
    anchorPoses: packPoses(motions.map(({ pose }) => pose)),
    anchorVelocities: packVelocities(motions),
  };
}

function readGarment(
  words: WordReader,
  { weight, rootMotion, wind, groundHeight, awaitsReset, hasLeapt }: Format1Garment,
  { meshes, vertices, obstacleCount, anchorBone }: Format1Layout,
  cloth: ClothState,
): Omit<SavedGarment, "fingerprint"> {
  words.skip(POSE_WORDS); // The root in the last frame, which the rig has too.
  const anchor = readAnchor(words);
  const skin = Array.from({ length: Math.ceil(vertices.length / 4) }, () => words.quad()).flat();
  words.skip((1 + obstacleCount) * POSE_WORDS); // A teleport that no result had seen, and where the obstacles were drawn.
  return {
    weight,
    rootMotion,
    windVelocity: wind,
    groundHeight,
    awaitsReset,
    hasLeapt,
    anchorBone,
    anchorPose: packPoses([anchor.pose]),
    anchorVelocity: packVelocities([anchor]),
    meshes,
    vertices,
    positions: packNumbers(cloth.position),
    velocities: packNumbers(cloth.velocity),
    stepSkin: packNumbers(cloth.target),
    frameSkin: packNumbers(skin.slice(0, 3 * vertices.length)),
  };
}

function readAnchor(words: WordReader): { pose: Transform; linear: Vec3; angular: Vec3 } {
  const motion = { pose: words.pose(), ...words.velocity() };
  words.skip(ANCHOR_COUNTER_WORDS);
  return motion;
}

function bodiesIn(roles: readonly Format1Role[], ...wanted: Format1Role[]): Int32Array {
  return Int32Array.from([...roles.keys()].filter((body) => wanted.includes(roles[body])));
}
