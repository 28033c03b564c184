import { BEHAVIOUR_OPTIONS } from "../../cloth/describeCloth.js";
import * as is from "../../support/checks.js";
import { checkOptionNames, checkVector } from "../../support/checks.js";
import { neverProxy } from "../../support/reactivity.js";
import { type Vector, newVector } from "../../support/vectors.js";
import { Workspace } from "../../wasm/Workspace.js";
import { garments } from "../contact/owners.js";
import type { PartKind } from "../parts/PartKind.js";
import type { PartList } from "../parts/PartList.js";
import type { Rig } from "../rig/Rig.js";
import type { RigWorld } from "../rig/RigWorld.js";
import { GarmentAttachment } from "./GarmentAttachment.js";
import type { GarmentGrip, GarmentHit } from "./GarmentHand.js";
import type { GarmentShape } from "./GarmentShape.js";
import type { MeshAdapter } from "./MeshAdapter.js";
import { planGarment } from "./planGarment.js";

/** What a garment is made from, and the first values of its properties. `Mesh` is the renderer's type of mesh. */
export interface BaseGarmentOptions<Mesh>
  extends GarmentShape<Mesh>, Partial<Pick<BaseGarment, "weight" | "rootMotion" | "windVelocity" | "groundHeight">> {
  /** A part of the model, or its kind. All that it swings becomes cloth, in whichever materials. */
  readonly part?: PartKind | object;
  /** Whether the dynamic props and other models' bodies that the cloth meets feel it. The default is false. */
  readonly pushesBodies?: boolean;
}

/** @internal The model that is to wear a garment. */
export interface Wearer {
  readonly rigWorld: RigWorld;
  readonly rig: Rig;
  readonly parts: PartList;
  /** In the order of the model's file. */
  readonly meshes: readonly MeshAdapter[];
}

const OPTIONS: (keyof BaseGarmentOptions<object>)[] = [
  "part",
  "material",
  "vertices",
  "pins",
  "maxDistance",
  "backstop",
  "keepShape",
  "proxySpacing",
  "colliders",
  "pushesBodies",
  "weight",
  "rootMotion",
  "windVelocity",
  "groundHeight",
  ...BEHAVIOUR_OPTIONS,
];

/** All of a garment that is the same under every renderer. Each renderer's `Garment` extends it. */
export class BaseGarment {
  static {
    neverProxy(this);
  }

  /** The number of simulated points, pins included. */
  readonly particleCount: number;
  /** Whether the dynamic props and other models' bodies that the cloth meets feel it. */
  readonly pushesBodies: boolean;
  readonly #rig: Rig;
  readonly #attachment: GarmentAttachment;
  #weight = 1;
  #rootMotion = 1;
  #windVelocity: Vector = newVector();
  #groundHeight: number | null = null;

  /** @internal The options must name meshes as the wearer's adapters do. If it throws, the model is as it was. */
  constructor({ rigWorld, rig, parts, meshes }: Wearer, options: BaseGarmentOptions<object>) {
    checkOptionNames("A garment's options", options, OPTIONS);
    this.weight = options.weight ?? this.#weight;
    this.rootMotion = options.rootMotion ?? this.#rootMotion;
    this.windVelocity = options.windVelocity ?? this.#windVelocity;
    this.groundHeight = options.groundHeight ?? null;
    this.pushesBodies = is.flag("pushesBodies", options.pushesBodies ?? false);
    const partBones = options.part === undefined ? undefined : parts.bonesSwungBy(options.part);
    // A plan's scratch memory is the kernel's peak, to which the room of earlier batches would add.
    rigWorld.world.channel.queue.shrink();
    const plan = Workspace.use(rigWorld.world.channel.kernel, (space) =>
      planGarment(space, meshes, rig.skeleton.def.bones, rig.def, { ...options, partBones }),
    );
    this.particleCount = plan.particles.length;
    this.#rig = rig;
    this.#attachment = new GarmentAttachment(plan, rigWorld, rig, this);
    garments.set(this.#attachment, this);
    rig.attach(this.#attachment);
  }

  /** Fades what is drawn from the skinned pose (0) to the cloth (1). The simulation goes on either way. */
  get weight(): number {
    return this.#weight;
  }

  set weight(weight: number) {
    this.#weight = is.share("weight", weight);
  }

  /** How much of the root mesh's motion the cloth feels, from 0 to 1. It always feels the bones'. */
  get rootMotion(): number {
    return this.#rootMotion;
  }

  set rootMotion(share: number) {
    this.#rootMotion = is.share("rootMotion", share);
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
    this.#groundHeight = is.height("groundHeight", height);
  }

  /** Whether the garment has been disposed, or its model destroyed. */
  get isDisposed(): boolean {
    return !this.#rig.attachments.includes(this.#attachment);
  }

  /** @internal Where a ray in the scene first meets the cloth as it was last drawn, if it does. A disposed garment has none. */
  castRay(origin: Readonly<Vector>, direction: Readonly<Vector>): GarmentHit | undefined {
    const ray = [is.vector("origin", origin), is.direction("direction", direction)] as const;
    return this.isDisposed ? undefined : this.#attachment.hand.castRay(...ray);
  }

  /** @internal Takes hold of the cloth nearest to a point in the scene. That ends any earlier grip on this garment. */
  grab(point: Readonly<Vector>): GarmentGrip {
    if (this.isDisposed) throw new Error("A garment that has been disposed cannot be grabbed.");
    return this.#attachment.hand.grab(is.vector("point", point));
  }

  /** Restores the mesh exactly. Calling it again does nothing. */
  dispose(): void {
    this.#rig.detach(this.#attachment);
  }
}

/** @internal Makes a garment of each shape. If one cannot be made, those before it are disposed. */
export function createAll<Shape, Made extends BaseGarment>(
  shapes: readonly Shape[],
  create: (shape: Shape) => Made,
): Made[] {
  const made: Made[] = [];
  try {
    for (const shape of shapes) made.push(create(shape));
  } catch (error) {
    for (const garment of made) garment.dispose();
    throw error;
  }
  return made;
}
