import { SimulatedCloth } from "../../solver/SimulatedCloth.js";
import type { ClothState, DurableState } from "../../solver/snapshot/DurableState.js";
import { type Parts, fingerprintOf } from "../../solver/snapshot/parts.js";
import { packNumbers } from "../../solver/snapshot/rows.js";
import { isFiniteVector } from "../../support/checks.js";
import { type Vector, newVector } from "../../support/vectors.js";
import type { Transform } from "../../support/tuples.js";
import type { ArchivePointer, GarmentSimPointer, KernelExports, PacketPointer } from "../../wasm/exports.generated.js";
import { VECTOR_WORDS, WORD_BYTES } from "../../wasm/Kernel.js";
import type { Attachment, Format1Layout } from "../rig/Attachment.js";
import type { Rig } from "../rig/Rig.js";
import type { RigWorld } from "../rig/RigWorld.js";
import { defineGarment } from "./defineGarment.js";
import { describeWearer } from "./describeWearer.js";
import { layOutAsFormat1 } from "./format1/layOut.js";
import { GarmentHand } from "./GarmentHand.js";
import { GarmentMeshes } from "./GarmentMeshes.js";
import { readLastFrame, resumeFromLastFrame } from "./lastFrame.js";
import type { GarmentPlan } from "./planGarment.js";
import { resample } from "./resample.js";
import {
  type ExactGarment,
  type SampledVertices,
  type SavedGarment,
  checkExactGarment,
  checkSavedGarment,
  fingerprintOfGarment,
} from "./savedGarment.js";
import type { Selection } from "./selection.js";

/** After so many frames that the solver had no time for, limbs leap so far that they can tangle the cloth for good. */
const MAX_STALLED_FRAMES = 10;

/** What an app chooses, and may mostly change from frame to frame. */
export interface Controls {
  readonly pushesBodies: boolean;
  weight: number;
  rootMotion: number;
  windVelocity: Vector;
  groundHeight: number | null;
}

/** A garment's part in each frame of its model's rig. */
export class GarmentAttachment implements Attachment {
  readonly layout: number;
  readonly hand: GarmentHand;
  readonly #rigWorld: RigWorld;
  readonly #rig: Rig;
  readonly #controls: Controls;
  readonly #kernel: KernelExports;
  readonly #queue: PacketPointer;
  /** Puts the cloth in the world, under this id or a free one. */
  readonly #createCloth: (id?: number) => SimulatedCloth;
  readonly #selection: Selection;
  readonly #grownSelection: Selection;
  readonly #pointer: GarmentSimPointer;
  /** The vertex that each particle lies on. */
  readonly #particles: SampledVertices;
  /** The bodies that the cloth keeps out of, by their index in the rig. */
  readonly #obstacles: readonly number[];
  readonly #meshes: GarmentMeshes;
  #cloth: SimulatedCloth;
  #fingerprint: number | undefined;
  /** The batch that holds the last reset. Until the front buffer has it, the last picture is carried along. */
  #resetBatch = Infinity;
  /** Whether the picture is of results that came after that reset, and in time for their frame. */
  #isPictureCurrent = false;
  /** That reset was made only for a frame of no length to show. The next frame with any time makes it again. */
  #isProvisional = false;
  /** The floor's height in the world, or −∞ if the cloth has none. */
  #ground = -Infinity;
  /** The weight of the cloth in what was last drawn. */
  #drawnWeight = 0;
  #framesSinceSample = 0;
  #hasLeapt = false;

  constructor(plan: GarmentPlan, rigWorld: RigWorld, rig: Rig, controls: Controls) {
    const { channel } = rigWorld.world;
    this.#rigWorld = rigWorld;
    this.#rig = rig;
    this.#controls = controls;
    this.#kernel = channel.kernel.exports;
    this.#queue = channel.queue.pointer;
    const { def, settings, obstacles, selection, particles } = plan;
    const adapters = selection.meshes.map(({ mesh }) => mesh);
    const meshes = particles.map(({ vertex }) => adapters.indexOf(vertex.mesh));
    const vertices = particles.map(({ vertex }) => vertex.index);
    this.#selection = selection;
    this.#grownSelection = plan.grownSelection;
    this.#particles = { meshes: Int32Array.from(meshes), vertices: Int32Array.from(vertices) };
    this.#obstacles = obstacles.map(({ body }) => body);
    this.layout = fingerprintOf([
      meshes,
      vertices,
      def.particles.map(({ inverseMass }) => inverseMass !== 0),
      this.#obstacles,
    ]);
    const wearer = describeWearer(plan, rig, controls.pushesBodies);
    this.#createCloth = (id) => {
      const cloth = new SimulatedCloth(rigWorld.world, def, settings, id);
      cloth.setObstacles(obstacles.map((obstacle) => ({ ...obstacle, body: rig.parts.bodies[obstacle.body] })));
      cloth.wear(wearer());
      return cloth;
    };
    this.#cloth = this.#createCloth();
    const undo = [(): void => this.#cloth.dispose()];
    try {
      this.#pointer = defineGarment(channel.kernel, rig.pointer, this.#cloth.id, plan);
      undo.push(() => this.#kernel.releaseGarment(this.#pointer));
      this.#meshes = new GarmentMeshes(channel.kernel, this.#pointer, plan);
      undo.push(() => this.#meshes.release());
      this.hand = new GarmentHand(plan, rigWorld.origin, rig.root, () => this.#drawnParticles());
      // The mesh may be drawn before the next frame is posed.
      this.pose(true);
      this.#meshes.draw(0);
    } catch (error) {
      for (const step of undo.reverse()) step();
      throw error;
    }
  }

  get settings(): readonly unknown[] {
    const { weight, rootMotion, windVelocity: wind, groundHeight } = this.#controls;
    return [this, weight, rootMotion, wind.x, wind.y, wind.z, groundHeight];
  }

  /** It is worked out when a snapshot first needs it. */
  get fingerprint(): number {
    return (this.#fingerprint ??= fingerprintOfGarment(this.#selection));
  }

  get tag(): number {
    return this.#cloth.tag;
  }

  get isSettling(): boolean {
    return !this.#isPictureCurrent;
  }

  pose(isInstant: boolean): void {
    if (!isInstant) this.#framesSinceSample++;
    this.#kernel.skinGarment(this.#pointer);
  }

  sample(): void {
    const { rootMotion } = this.#controls;
    const isTeleported = this.#kernel.teleportGarment(this.#pointer, this.#queue, rootMotion);
    this.#followWeather(1);
    this.hand.lead(this.#cloth);
    // The leap falls in this frame's steps, so it is the next frame that starts the cloth afresh.
    if (this.#hasLeapt) this.#kernel.resetGarment(this.#pointer, this.#queue);
    if (isTeleported || this.#hasLeapt) this.#record();
    this.#hasLeapt = this.#framesSinceSample > MAX_STALLED_FRAMES;
    this.#framesSinceSample = 0;
  }

  move(fraction: number): void {
    // A listener may have made it since this frame was sampled.
    if (this.#resetBatch === Infinity) return;
    this.#kernel.moveGarment(this.#pointer, this.#queue, fraction);
    this.#record();
  }

  isDisplaced(elapsed: number): boolean {
    return !!this.#kernel.isGarmentDisplaced(this.#pointer, elapsed);
  }

  requestReset(): void {
    this.#resetBatch = Infinity;
    this.#isPictureCurrent = this.#isProvisional = false;
  }

  makeReset(isInstant: boolean): SimulatedCloth | undefined {
    if (this.#isProvisional && !isInstant) this.requestReset();
    if (this.#resetBatch !== Infinity) return undefined;
    this.#kernel.resetGarment(this.#pointer, this.#queue);
    this.#framesSinceSample = 0;
    this.#hasLeapt = false;
    // The rig's bodies swing the skin, so until they have settled the cloth only keeps to it.
    if (!this.#rig.isPictureCurrent) return undefined;
    this.#resetBatch = this.#rigWorld.world.channel.openBatch;
    this.#isProvisional = isInstant;
    // As a rig's, the pre-roll takes place in still air.
    this.#followWeather(0);
    this.hand.lead(this.#cloth);
    this.#record();
    return this.#cloth;
  }

  outdatePicture(): void {
    this.#isPictureCurrent = false;
  }

  dropPicture(): void {
    this.#kernel.dropGarmentPicture(this.#pointer);
    this.#isPictureCurrent = this.#rigWorld.world.channel.frontBatch >= this.#resetBatch;
  }

  resume(): void {
    if (this.#rigWorld.world.channel.frontBatch >= this.#resetBatch) this.#cloth.resume();
    else this.requestReset();
  }

  show(now: number, timeStep: number, isInstant: boolean): void {
    const { front, frontBatch } = this.#rigWorld.world.channel;
    const hasResults = frontBatch >= this.#resetBatch;
    const { thickness } = this.#cloth.settings;
    const keepsPicture = !hasResults || (isInstant && this.#isPictureCurrent);
    let { weight } = this.#controls;
    if (weight === 0) this.dropPicture();
    else if (!(keepsPicture && this.#kernel.carryGarment(this.#pointer, thickness, this.#ground))) {
      if (hasResults)
        this.#kernel.composeGarment(this.#pointer, front.pointer, frontBatch, now, timeStep, thickness, this.#ground);
      else if (this.#rig.isPictureCurrent) this.#kernel.drapeGarment(this.#pointer, thickness, this.#ground);
      else weight = 0;
    }
    this.#isPictureCurrent = hasResults;
    this.#drawnWeight = weight;
    this.#meshes.draw(weight);
  }

  dispose(): void {
    this.#meshes.release();
    this.#cloth.dispose();
    this.#kernel.releaseGarment(this.#pointer);
  }

  save(): Parts<(state: DurableState) => SavedGarment, ExactGarment> {
    const { weight, rootMotion, windVelocity: wind, groundHeight } = this.#controls;
    const { id, particleCount } = this.#cloth;
    const known = {
      fingerprint: this.fingerprint,
      weight,
      rootMotion,
      windVelocity: isFiniteVector(wind) ? newVector(wind.x, wind.y, wind.z) : newVector(),
      groundHeight,
      awaitsReset: this.#resetBatch === Infinity || this.#isProvisional,
      hasLeapt: this.#hasLeapt,
      ...this.#particles,
      ...readLastFrame(this.#rigWorld.world.channel.kernel, this.#pointer, particleCount),
    };
    return {
      durable: ({ cloths }) => {
        const { position, velocity, target } = cloths.find((cloth) => cloth.id === id) as ClothState;
        const [positions, velocities, stepSkin] = [position, velocity, target].map((rows) =>
          packNumbers(rows.subarray(0, 3 * particleCount)),
        );
        return { ...known, positions, velocities, stepSkin };
      },
      exact: { cloth: id, framesSinceSample: this.#framesSinceSample },
    };
  }

  checkSaved(name: string, saved: SavedGarment): SavedGarment {
    return checkSavedGarment(this.#grownSelection, this.#rig.skeleton.def.bones.length)(name, saved);
  }

  checkExact(name: string, exact: ExactGarment): ExactGarment {
    return checkExactGarment(name, exact);
  }

  layOutAsFormat1(): Format1Layout {
    return layOutAsFormat1(this.#selection, this.#rig.skeleton.def.bones, this.#rig.def);
  }

  lift(): ReturnType<Attachment["lift"]> {
    const { id } = this.#cloth;
    this.#cloth.dispose();
    return (saved, exact) =>
      this.#restore(saved as SavedGarment, (exact as ExactGarment | undefined) ?? { cloth: id, framesSinceSample: 0 });
  }

  resumeSaved(saved: SavedGarment, poses: ReadonlyMap<number, Transform>): ClothState {
    const { kernel, openBatch } = this.#rigWorld.world.channel;
    const { positions, velocities, stepSkin, frameSkin } = resample(
      kernel,
      this.#grownSelection,
      saved,
      this.#particles,
    );
    const obstaclePoses = this.#obstacles.map((body) => poses.get(this.#rig.parts.bodies[body]) as Transform);
    resumeFromLastFrame(kernel, this.#pointer, openBatch, { ...saved, frameSkin }, obstaclePoses);
    return { id: this.#cloth.id, position: positions, velocity: velocities, target: stepSkin };
  }

  serialize(archive: ArchivePointer): void {
    this.#kernel.serializeGarment(this.#pointer, archive, this.#rigWorld.world.channel.openBatch);
  }

  #restore(saved: SavedGarment, { cloth, framesSinceSample }: ExactGarment): void {
    const { weight, rootMotion, windVelocity: wind, groundHeight } = saved;
    const controls = Object.assign(this.#controls, { weight, rootMotion, groundHeight });
    // The app may be holding this vector to change it in place.
    const { x, y, z } = controls.windVelocity;
    if (x !== wind.x || y !== wind.y || z !== wind.z) controls.windVelocity = wind;
    this.#cloth = this.#createCloth(cloth);
    this.#kernel.renumberGarment(this.#pointer, cloth);
    this.#resetBatch = saved.awaitsReset ? Infinity : this.#rigWorld.world.channel.openBatch;
    this.#isPictureCurrent = !saved.awaitsReset;
    this.#isProvisional = false;
    this.#framesSinceSample = framesSinceSample;
    this.#hasLeapt = saved.hasLeapt;
    this.#meshes.followMorphs();
  }

  /** Four floats for each particle, in the world. They are valid until the kernel is next called. */
  #drawnParticles(): Float32Array {
    const start = this.#kernel.drawnParticlesAddress(this.#pointer, this.#drawnWeight) / WORD_BYTES;
    return this.#rigWorld.world.channel.kernel.floats.subarray(start, start + VECTOR_WORDS * this.#cloth.particleCount);
  }

  #followWeather(windShare: number): void {
    const { windVelocity: wind } = this.#controls;
    const { origin, physics, world } = this.#rigWorld;
    const groundHeight = this.#controls.groundHeight ?? physics.groundHeight;
    this.#ground = groundHeight === null ? -Infinity : origin.toWorldHeight(groundHeight);
    if (groundHeight !== null && this.#kernel.isGarmentSunk(this.#pointer, this.#ground, world.settings.meter))
      this.#ground = -Infinity;
    const perUnit = isFiniteVector(wind) ? windShare / origin.scale : 0;
    const mirror = this.#rig.root.isMirrored ? -1 : 1;
    this.#cloth.setWeather(mirror * wind.x * perUnit || 0, wind.y * perUnit || 0, wind.z * perUnit || 0, this.#ground);
  }

  /** Notes this frame as the last of its batch. Only a frame that changes the cloth counts, since a batch may leave for other reasons, such as a query. */
  #record(): void {
    this.#kernel.recordGarment(this.#pointer, this.#rigWorld.world.channel.openBatch);
  }
}
