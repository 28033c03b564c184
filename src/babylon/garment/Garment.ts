import type { MmdWorkerModel } from "../model/MmdWorkerModel.js";
import type { Rig } from "../../core/rig/Rig.js";
import { type Vector, checkHeight, checkRange, checkVector } from "../../support/checks.js";
import { checkOptionNames } from "../../support/options.js";
import { BEHAVIOUR_OPTIONS } from "../../cloth/describeCloth.js";
import { type GarmentShape, planGarment } from "../../core/garment/planGarment.js";
import { type ParsedPmx, describeSoftBodies } from "../../mmd/softBodies.js";
import { WornCloth } from "../../core/garment/WornCloth.js";

export interface GarmentOptions
  extends GarmentShape, Partial<Pick<Garment, "weight" | "rootMotion" | "windVelocity" | "groundHeight">> {}

const OPTIONS: (keyof GarmentOptions)[] = [
  "material",
  "vertices",
  "pins",
  "maxDistance",
  "backstop",
  "proxySpacing",
  "colliders",
  "weight",
  "rootMotion",
  "windVelocity",
  "groundHeight",
  ...BEHAVIOUR_OPTIONS,
];

/** Part of a model, simulated as cloth in the model's own physics world. It goes when the model does. */
export class Garment {
  /** The number of simulated points, pins included. */
  readonly particleCount: number;
  readonly #rig: Rig;
  readonly #worn: WornCloth;
  #weight = 1;
  #rootMotion = 1;
  #windVelocity: Vector = { x: 0, y: 0, z: 0 };
  #groundHeight: number | null = null;

  /** If it throws, the model is as it was. */
  constructor(model: MmdWorkerModel, options: GarmentOptions) {
    options ??= {};
    if (typeof model?._requirePhysics !== "function")
      throw new TypeError("A garment needs a model of an MmdWorkerRuntime.");
    const { rigWorld, rig } = model._requirePhysics();
    checkOptionNames("A garment's options", options, OPTIONS);
    if (model.mesh.isDisposed()) throw new Error("A garment cannot be made from a mesh that has been disposed.");
    this.weight = options.weight ?? this.#weight;
    this.rootMotion = options.rootMotion ?? this.#rootMotion;
    this.windVelocity = options.windVelocity ?? this.#windVelocity;
    this.groundHeight = options.groundHeight ?? null;
    const plan = planGarment(model.mesh.metadata.meshes, rig.skeleton.def.bones, rig.def, options);
    this.particleCount = plan.particles.length;
    this.#rig = rig;
    this.#worn = new WornCloth(plan, rigWorld, rig, this);
    rig.attach(this.#worn);
  }

  /**
   * Makes a garment of each soft body in a PMX 2.1 file. If one cannot be made, none is.
   *
   * @param pmx The model's file, from babylon-mmd's `PmxReader.ParseAsync`: a loaded mesh does not keep its soft bodies.
   * @param options Overrides what the file says, for all of them.
   */
  static fromSoftBodies(model: MmdWorkerModel, pmx: ParsedPmx, options: GarmentOptions = {}): Garment[] {
    const garments: Garment[] = [];
    try {
      for (const shape of describeSoftBodies(pmx)) garments.push(new Garment(model, { ...shape, ...options }));
    } catch (error) {
      for (const garment of garments) garment.dispose();
      throw error;
    }
    return garments;
  }

  /** Fades what is drawn from the skinned pose (0) to the cloth (1). The simulation goes on either way. */
  get weight(): number {
    return this.#weight;
  }

  set weight(weight: number) {
    this.#weight = checkRange("weight", weight, 0, 1);
  }

  /** How much of the root mesh's motion the cloth feels, from 0 to 1. It always feels the bones'. */
  get rootMotion(): number {
    return this.#rootMotion;
  }

  set rootMotion(share: number) {
    this.#rootMotion = checkRange("rootMotion", share, 0, 1);
  }

  /** Added to the runtime's wind, in scene units per second. The object is read in every frame, so it may be changed in place. */
  get windVelocity(): Vector {
    return this.#windVelocity;
  }

  set windVelocity(velocity: Vector) {
    checkVector("windVelocity", velocity);
    this.#windVelocity = velocity;
  }

  /** The height in the scene of a level floor, or null for the runtime's `physics.groundHeight`. */
  get groundHeight(): number | null {
    return this.#groundHeight;
  }

  set groundHeight(height: number | null) {
    this.#groundHeight = checkHeight("groundHeight", height);
  }

  /** It is also true once its model has been destroyed. */
  get isDisposed(): boolean {
    return !this.#rig.attachments.includes(this.#worn);
  }

  /** Restores the mesh exactly. Calling it again does nothing. */
  dispose(): void {
    this.#rig.detach(this.#worn);
  }
}
