import type { KernelExports, PacketPointer } from "../wasm/exports.generated.js";
import type { ClothDef, ClothSettings, ObstacleDef } from "./ClothDef.js";
import { MAX_PARTICLES } from "./limits.js";
import type { World } from "./World.js";

/** Throws unless another cloth of this many particles would fit. */
export function checkClothRoom(world: World, particles: number): void {
  world.cloths.checkRoom(1);
  const total = world.particleCount + particles;
  if (total > MAX_PARTICLES)
    throw new RangeError(`A world may hold ${MAX_PARTICLES} particles of cloth, and this would make ${total}.`);
}

/** A cloth in a world, seen from the main thread. It starts at rest, with its rest pose for a target. */
export class SimulatedCloth {
  readonly world: World;
  readonly id: number;
  /** Reports name it by this. */
  readonly tag: number;
  readonly particleCount: number;
  readonly settings: ClothSettings;
  readonly #kernel: KernelExports;
  readonly #queue: PacketPointer;
  readonly #def: ClothDef;
  #obstacles: readonly ObstacleDef[] = [];
  /** The wind and the ground as the solver last heard of them. */
  readonly #weather = Float64Array.of(0, 0, 0, -Infinity);

  constructor(world: World, def: ClothDef, settings: ClothSettings, id = world.cloths.freeId) {
    checkClothRoom(world, def.inverseMasses.length);
    this.tag = world.channel.takeTag();
    this.world = world;
    this.id = id;
    this.particleCount = def.inverseMasses.length;
    this.settings = settings;
    this.#kernel = world.channel.kernel.exports;
    this.#queue = world.channel.queue.pointer;
    this.#def = def;
    world.particleCount += this.particleCount;
    world.cloths.set(this.id, this);
  }

  /** Queues all that the solver needs to make it. Its world calls this. */
  define(): void {
    const kernel = this.#kernel;
    const queue = this.#queue;
    const def = this.#def;
    const { positions: x, edges, hinges, faces } = def;
    kernel.queueAddCloth(
      queue,
      this.world.id,
      this.id,
      this.particleCount,
      edges.length,
      hinges.length,
      faces.length / 3,
      def.massPerArea,
      this.tag,
    );
    def.inverseMasses.forEach((inverseMass, i) => {
      const limits = [def.tetherPins[i], def.tetherLengths[i], def.maxDistances[i], def.backstops[i]] as const;
      kernel.queueParticle(queue, x[3 * i], x[3 * i + 1], x[3 * i + 2], inverseMass, ...limits);
    });
    for (const { a, b, compliance } of edges) kernel.queueEdge(queue, a, b, compliance);
    for (const { particles, weights, compliance } of hinges)
      kernel.queueHinge(queue, ...particles, ...weights, compliance);
    for (let i = 0; i < faces.length; i += 3) kernel.queueFace(queue, faces[i], faces[i + 1], faces[i + 2]);
    this.#configure();
    this.setObstacles(this.#obstacles);
  }

  /** After its world was built anew: gives it its state in the front buffer, which must have one. */
  resume(): void {
    const { id, channel } = this.world;
    this.#kernel.queueResumeCloth(this.#queue, channel.front.pointer, id, this.id, this.particleCount);
  }

  /** Takes the velocity of the air and the height of the ground. It costs nothing while they stay the same. */
  setWeather(windX: number, windY: number, windZ: number, ground: number): void {
    const known = this.#weather;
    if (known[0] === windX && known[1] === windY && known[2] === windZ && known[3] === ground) return;
    known[0] = windX;
    known[1] = windY;
    known[2] = windZ;
    known[3] = ground;
    this.#configure();
  }

  /** Their bodies must stay in the world until the cloth has other obstacles, or is disposed. */
  setObstacles(obstacles: readonly ObstacleDef[]): void {
    // A body cannot be withdrawn from the queue if a command that names it may stay there.
    if (this.#obstacles.length > 0 || !this.world.cloths.isUnused(this.id)) this.world.keepQueued();
    this.#obstacles = obstacles;
    this.#kernel.queueSetObstacles(this.#queue, this.world.id, this.id, obstacles.length);
    for (const { body, core, radius } of obstacles) this.#kernel.queueObstacle(this.#queue, body, radius, ...core);
  }

  dispose(): void {
    this.world.cloths.remove(this.id);
    this.world.particleCount -= this.particleCount;
  }

  #configure(): void {
    const weather = this.#weather;
    const { substeps, damping, viscosity, thickness, friction, drag, lift, selfDistance } = this.settings;
    this.#kernel.queueConfigureCloth(
      this.#queue,
      this.world.id,
      this.id,
      substeps,
      damping,
      viscosity,
      thickness,
      friction,
      drag,
      lift,
      selfDistance,
      weather[3],
      weather[0],
      weather[1],
      weather[2],
    );
  }
}
