import { type RecordList, joinLists, listOf } from "../wasm/Layout.js";
import * as records from "../wasm/records.generated.js";
import { CommandKind, type ObstacleDef } from "../wasm/records.generated.js";
import { type ClothData, type FabricSettings, type WearerData, recordsOfCloth, recordsOfWearer } from "./ClothData.js";
import { MAX_PARTICLES } from "./limits.js";
import type { World } from "./World.js";

/** The particle that is held while none is. */
export const NOT_HELD = -1;

type Triple = [number, number, number];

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
  /** The number by which reports name the cloth. */
  readonly tag: number;
  readonly particleCount: number;
  readonly #data: ClothData;
  /** The settings as the solver last heard of them. They are changed in place, so that a frame allocates nothing. */
  readonly #settings: FabricSettings & { wind: Triple; ground: number; hand: Triple; held: number };
  #obstacles: readonly ObstacleDef[] = [];
  #wearer: WearerData | undefined;

  constructor(world: World, data: ClothData, settings: FabricSettings, id = world.cloths.freeId) {
    checkClothRoom(world, data.particles.length);
    this.tag = world.channel.takeTag();
    this.world = world;
    this.id = id;
    this.particleCount = data.particles.length;
    this.#data = data;
    this.#settings = { ...settings, wind: [0, 0, 0], ground: -Infinity, hand: [0, 0, 0], held: NOT_HELD };
    world.particleCount += this.particleCount;
    world.cloths.set(this.id, this);
  }

  get settings(): FabricSettings {
    return this.#settings;
  }

  /** Queues all that the solver needs to make the cloth. Its world calls this. */
  define(): void {
    this.#send(CommandKind.AddCloth, recordsOfCloth(this.#data, this.tag));
    this.#configure();
    this.setObstacles(this.#obstacles);
    if (this.#wearer) this.wear(this.#wearer);
  }

  /** Makes the cloth a garment. Call it at most once. */
  wear(wearer: WearerData): void {
    this.#wearer = wearer;
    this.#send(CommandKind.WearCloth, recordsOfWearer(wearer));
  }

  /** Once its world has been built anew, gives the cloth its state in the front buffer, which must have one. */
  resume(): void {
    const { kernel, queue, front } = this.world.channel;
    kernel.exports.queueResumeCloth(queue.pointer, front.pointer, this.world.id, this.id, this.particleCount);
  }

  /** Takes the velocity of the air and the height of the ground. It costs nothing while they stay the same. */
  setWeather(windX: number, windY: number, windZ: number, ground: number): void {
    const settings = this.#settings;
    const { wind } = settings;
    if (wind[0] === windX && wind[1] === windY && wind[2] === windZ && settings.ground === ground) return;
    wind[0] = windX;
    wind[1] = windY;
    wind[2] = windZ;
    settings.ground = ground;
    this.#configure();
  }

  /** Has a hand lead a free particle to a place, or let go if given `NOT_HELD`. It costs nothing while they stay the same. */
  hold(particle: number, place: ArrayLike<number>): void {
    const settings = this.#settings;
    const { hand } = settings;
    if (settings.held === particle && hand[0] === place[0] && hand[1] === place[1] && hand[2] === place[2]) return;
    settings.held = particle;
    for (let axis = 0; axis < 3; axis++) hand[axis] = place[axis];
    this.#configure();
  }

  /** Sets what the cloth keeps out of. Those bodies must stay in the world until it has others, or is disposed. */
  setObstacles(obstacles: readonly ObstacleDef[]): void {
    // A body cannot be withdrawn from the queue if a command that names it may stay there.
    if (this.#obstacles.length > 0 || !this.world.cloths.isUnused(this.id)) this.world.keepQueued();
    this.#obstacles = obstacles;
    const head = listOf(records.ObstacleList, [{ count: obstacles.length }]);
    this.#send(CommandKind.SetObstacles, head, listOf(records.ObstacleDef, obstacles));
  }

  dispose(): void {
    this.world.cloths.remove(this.id);
    this.world.particleCount -= this.particleCount;
  }

  #configure(): void {
    this.world.write(CommandKind.ConfigureCloth, this.id, records.ClothSettings, this.#settings);
  }

  /** Queues a command that is followed by lists of records, with one call into the kernel. */
  #send(kind: number, ...lists: readonly RecordList[]): void {
    const payload = joinLists(...lists);
    const address = this.world.send(kind, this.id, payload.bytes);
    payload.write(this.world.channel.kernel.view, address);
  }
}
