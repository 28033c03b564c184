import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { SimulatedCloth } from "../../solver/SimulatedCloth.js";
import type { Attachment } from "../rig/Attachment.js";
import type { Rig } from "../rig/Rig.js";
import type { RigWorld } from "../rig/RigWorld.js";
import { type SavedGarment, fingerprintOf } from "../snapshot/saved.js";
import { type Vector, isFiniteVector } from "../../support/checks.js";
import type {
  ArchivePointer,
  GarmentPointer,
  KernelExports,
  PacketPointer,
  SkinnedPointPointer,
} from "../../wasm/exports.generated.js";
import { WORD_BYTES } from "../../wasm/Kernel.js";
import { spokesOf } from "../../cloth/mesh/spokes.js";
import { MeshPatch } from "../../babylon/garment/MeshPatch.js";
import type { GarmentPlan, PlannedVertex } from "./planGarment.js";
import type { Skin } from "./skin.js";

/** Within this distance of a pin (model units), cloth is drawn partly with the skin, so that it never lags a seam. */
const GRIP_DISTANCE = 3;

/** After so many frames that the solver had no time for, limbs leap so far that they can tangle the cloth for good. */
const LONGEST_STALL = 10;

/** What an app may change from frame to frame. */
export interface Controls {
  weight: number;
  rootMotion: number;
  windVelocity: Vector;
  groundHeight: number | null;
}

/** The drawn vertices of one mesh, which lie together in the kernel's output. */
interface Run {
  readonly mesh: Mesh;
  readonly patch: MeshPatch;
  readonly vertices: Int32Array;
  readonly start: number;
  morphVersion: number;
}

/** A garment's part in each frame of its model's rig. */
export class WornCloth implements Attachment {
  readonly #rigWorld: RigWorld;
  readonly #rig: Rig;
  readonly #controls: Controls;
  readonly #kernel: KernelExports;
  readonly #queue: PacketPointer;
  /** Puts its cloth in the world, under this id or a free one. */
  readonly #createCloth: (id?: number) => SimulatedCloth;
  readonly #fingerprint: number;
  readonly #pointer: GarmentPointer;
  readonly #particles: readonly PlannedVertex[];
  readonly #runs: readonly Run[];
  #cloth: SimulatedCloth;
  /** The batch that holds the last reset. Until the front buffer has it, the cloth is drawn on the skin. */
  #resetBatch = Infinity;
  #ground = -Infinity;
  #framesSinceSample = 0;
  #hasLeapt = false;

  constructor(plan: GarmentPlan, rigWorld: RigWorld, rig: Rig, controls: Controls) {
    const { channel } = rigWorld.world;
    this.#rigWorld = rigWorld;
    this.#rig = rig;
    this.#controls = controls;
    this.#kernel = channel.kernel.exports;
    this.#queue = channel.queue.pointer;
    this.#particles = plan.particles;
    const { def, settings, obstacles } = plan;
    this.#fingerprint = fingerprintOf([
      plan.particles.map(({ vertex }, i) => [vertex.mesh.name, vertex.index, def.inverseMasses[i] === 0]),
      obstacles.map(({ body }) => body),
    ]);
    this.#createCloth = (id) => {
      const cloth = new SimulatedCloth(rigWorld.world, def, settings, id);
      cloth.setObstacles(obstacles.map((obstacle) => ({ ...obstacle, body: rig.parts.bodies[obstacle.body] })));
      return cloth;
    };
    this.#cloth = this.#createCloth();
    this.#pointer = this.#kernel.createGarment(rig.pointer, this.#cloth.id, plan.particles.length, plan.carrierBone);
    this.#define(plan);

    // A mesh that has only pins is here too, for its morphs.
    const meshes = new Set([...plan.drawn, ...plan.particles].map(({ vertex }) => vertex.mesh));
    this.#runs = [...meshes].map((mesh) => {
      const vertices = Int32Array.from(
        plan.drawn.filter(({ vertex }) => vertex.mesh === mesh),
        ({ vertex }) => vertex.index,
      );
      const patch = MeshPatch.claim(mesh, vertices, mesh.skeleton?.bones.length ?? 0);
      return {
        mesh,
        patch,
        vertices,
        start: plan.drawn.findIndex(({ vertex }) => vertex.mesh === mesh),
        morphVersion: 0,
      };
    });
    // The mesh may be drawn before the next frame is posed.
    this.pose();
    this.#draw(0);
  }

  get tag(): number {
    return this.#cloth.tag;
  }

  pose(): void {
    this.#framesSinceSample++;
    this.#kernel.skinGarment(this.#pointer);
  }

  sample(): void {
    const { rootMotion } = this.#controls;
    const isNew = this.#resetBatch === Infinity;
    if (isNew) this.reset();
    const isCarried = this.#kernel.carryGarment(this.#pointer, this.#queue, rootMotion);
    this.#followWeather();
    // The leap falls in this frame's steps, so it is the next frame that starts the cloth afresh.
    if (this.#hasLeapt) this.#kernel.resetGarment(this.#pointer, this.#queue);
    if (isNew || isCarried || this.#hasLeapt) this.#record();
    this.#hasLeapt = this.#framesSinceSample > LONGEST_STALL;
    this.#framesSinceSample = 0;
  }

  move(fraction: number): void {
    // A listener may have made it since this frame was sampled.
    if (this.#resetBatch === Infinity) return;
    this.#kernel.moveGarment(this.#pointer, this.#queue, fraction);
    this.#record();
  }

  reset(): void {
    this.#kernel.resetGarment(this.#pointer, this.#queue);
    this.#resetBatch = this.#rigWorld.world.channel.openBatch;
    this.#record();
  }

  resume(): void {
    if (this.#rigWorld.world.channel.frontBatch >= this.#resetBatch) this.#cloth.resume();
    else this.#resetBatch = Infinity;
  }

  show(now: number, timeStep: number): void {
    const { front, frontBatch } = this.#rigWorld.world.channel;
    const weight = frontBatch >= this.#resetBatch ? this.#controls.weight : 0;
    if (weight > 0)
      this.#kernel.composeGarment(
        this.#pointer,
        front.pointer,
        frontBatch,
        now,
        timeStep,
        this.#cloth.settings.thickness,
        this.#ground,
      );
    this.#draw(weight);
  }

  dispose(): void {
    for (const { patch, vertices } of this.#runs) patch.release(vertices);
    this.#cloth.dispose();
    this.#kernel.releaseGarment(this.#pointer);
  }

  save(): SavedGarment {
    const { weight, rootMotion, windVelocity: wind, groundHeight } = this.#controls;
    return {
      fingerprint: this.#fingerprint,
      cloth: this.#cloth.id,
      weight,
      rootMotion,
      wind: isFiniteVector(wind) ? { x: wind.x, y: wind.y, z: wind.z } : { x: 0, y: 0, z: 0 },
      groundHeight,
      awaitsReset: this.#resetBatch === Infinity,
      framesSinceSample: this.#framesSinceSample,
      hasLeapt: this.#hasLeapt,
    };
  }

  lift(): (saved: SavedGarment) => void {
    this.#cloth.dispose();
    return ({ cloth, weight, rootMotion, wind, groundHeight, awaitsReset, framesSinceSample, hasLeapt }) => {
      const controls = Object.assign(this.#controls, { weight, rootMotion, groundHeight });
      // The app may be holding this vector to change it in place.
      const { x, y, z } = controls.windVelocity;
      if (x !== wind.x || y !== wind.y || z !== wind.z) controls.windVelocity = wind;
      this.#cloth = this.#createCloth(cloth);
      this.#kernel.renumberGarment(this.#pointer, cloth);
      this.#resetBatch = awaitsReset ? Infinity : this.#rigWorld.world.channel.openBatch;
      this.#framesSinceSample = framesSinceSample;
      this.#hasLeapt = hasLeapt;
      for (const run of this.#runs) this.#followMorphs(run);
    };
  }

  serialize(archive: ArchivePointer): void {
    this.#kernel.serializeGarment(this.#pointer, archive, this.#rigWorld.world.channel.openBatch);
  }

  #followWeather(): void {
    const { windVelocity: wind } = this.#controls;
    const { origin, physics, world } = this.#rigWorld;
    const groundHeight = this.#controls.groundHeight ?? physics.groundHeight;
    this.#ground = groundHeight === null ? -Infinity : origin.toWorldHeight(groundHeight);
    if (groundHeight !== null && this.#kernel.isGarmentSunk(this.#pointer, this.#ground, world.settings.meter))
      this.#ground = -Infinity;
    const perUnit = isFiniteVector(wind) ? 1 / origin.scale : 0;
    const mirror = this.#rig.root.isMirrored ? -1 : 1;
    this.#cloth.setWeather(mirror * wind.x * perUnit || 0, wind.y * perUnit || 0, wind.z * perUnit || 0, this.#ground);
  }

  /** Only a frame that changes the cloth counts, since a batch may leave for other reasons, such as a query. */
  #record(): void {
    this.#kernel.recordGarment(this.#pointer, this.#rigWorld.world.channel.openBatch);
  }

  #define({ sheet, particles, drawn, obstacles, def, pinDistances }: GarmentPlan): void {
    const kernel = this.#kernel;
    const garment = this.#pointer;
    const defineSkin = (point: SkinnedPointPointer, { position, normal, bones }: Skin): void => {
      kernel.setRestPosition(point, ...position);
      kernel.setRestNormal(point, ...normal);
      kernel.setInfluences(kernel.bonesOf(point), ...bones.indices, ...bones.weights);
    };
    particles.forEach(({ skin }, i) => {
      kernel.defineGarmentParticle(
        garment,
        i,
        def.inverseMasses[i] === 0,
        Math.max(0, 1 - pinDistances[i] / GRIP_DISTANCE),
        def.maxDistances[i],
        def.backstops[i],
      );
      defineSkin(kernel.garmentParticle(garment, i), skin);
      for (const { neighbour, alongFirst, alongSecond } of spokesOf(sheet, i))
        kernel.addGarmentSpoke(garment, i, neighbour, alongFirst, alongSecond);
    });
    drawn.forEach(({ skin, particles: { indices, weights } }, i) => {
      kernel.setInfluences(kernel.addGarmentVertex(garment), ...indices, ...weights);
      defineSkin(kernel.garmentVertex(garment, i), skin);
    });
    for (const { body, core, radius } of obstacles) kernel.addGarmentObstacle(garment, body, radius, ...core);
    kernel.bindGarment(garment);
  }

  #draw(weight: number): void {
    const runs = this.#runs;
    for (let i = 0; i < runs.length; i++) this.#followMorphs(runs[i]);
    this.#kernel.deformGarment(this.#pointer, weight);
    const positions = this.#kernel.garmentOutputAddress(this.#pointer, false) / WORD_BYTES;
    const normals = this.#kernel.garmentOutputAddress(this.#pointer, true) / WORD_BYTES;
    const { floats } = this.#rigWorld.world.channel.kernel;
    for (let i = 0; i < runs.length; i++) {
      const { patch, vertices, start } = runs[i];
      patch.write("position", vertices, floats, positions + 3 * start);
      patch.write("normal", vertices, floats, normals + 3 * start);
    }
  }

  /** A vertex morph moves the skinned pose, and with it the pins and limits. The cloth keeps its own rest lengths. */
  #followMorphs(run: Run): void {
    run.patch.updateMorphs();
    const { positions, version } = run.patch.morphs;
    if (version === run.morphVersion) return;
    run.morphVersion = version;
    const kernel = this.#kernel;
    const moveTo = (point: SkinnedPointPointer, index: number): void =>
      kernel.setRestPosition(point, positions[3 * index], positions[3 * index + 1], positions[3 * index + 2]);
    run.vertices.forEach((index, i) => moveTo(kernel.garmentVertex(this.#pointer, run.start + i), index));
    this.#particles.forEach(
      ({ vertex }, i) => vertex.mesh === run.mesh && moveTo(kernel.garmentParticle(this.#pointer, i), vertex.index),
    );
    kernel.bindGarment(this.#pointer);
  }
}
