import { List, Records, newList, newRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Bounds } from "../../math/Bounds";
import { splat, zero } from "../../math/floats";
import { Vec3 } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { Vec4x4 } from "../../math/Vec4x4";
import { Obstacle, frictionShare } from "./Obstacle";
import { ParticleBlock } from "../../math/Particles";

/**
 * The number of blocks in a cluster, which shares one bounding box. Neighbours in a cloth's order lie near each other.
 */
const CLUSTER_BLOCKS = 4;

/** The most passes of a cluster over the obstacles. Where they overlap, leaving one can mean entering another. */
const MAX_PASSES = 4;

/** The obstacles and the ground that a cloth's particles keep out of. */
@unmanaged
export class ObstacleSet {
  obstacles: Records<Obstacle>;
  private clusters: Records<Bounds>;
  private nearby: List<Obstacle>;

  static create(): ObstacleSet {
    const set = Memory.allocate<ObstacleSet>();
    set.obstacles = newRecords<Obstacle>();
    set.clusters = newRecords<Bounds>();
    set.nearby = newList<Obstacle>();
    return set;
  }

  release(): void {
    this.obstacles.release();
    this.clusters.release();
    this.nearby.release();
    Memory.release(this);
  }

  /** Moves the particles out of the obstacles and the ground. Call `sweepTo` on each obstacle first. */
  collide(blocks: Records<ParticleBlock>, thickness: f32, friction: f32, ground: f32): void {
    if (this.obstacles.length) {
      this.findNearby(blocks);
      for (let cluster = 0; cluster < this.clusters.length; cluster++)
        this.collideCluster(blocks, cluster, thickness, friction);
    }
    if (ground > -Infinity) for (let i = 0; i < blocks.length; i++) keepAbove(blocks[i], ground + thickness, friction);
  }

  private findNearby(blocks: Records<ParticleBlock>): void {
    this.clusters.resize((blocks.length + CLUSTER_BLOCKS - 1) / CLUSTER_BLOCKS);
    let lower = splat(Infinity);
    let upper = splat(-Infinity);
    for (let cluster = 0; cluster < this.clusters.length; cluster++) {
      const bounds = this.clusters[cluster];
      computeBounds(blocks[cluster * CLUSTER_BLOCKS], blocksIn(blocks, cluster), bounds);
      lower = bounds.lower.min(lower);
      upper = bounds.upper.max(upper);
    }
    // An obstacle can push a particle into its neighbour, so those just outside count too.
    const margin = (upper - lower) * splat(0.1);
    this.nearby.clear();
    for (let i = 0; i < this.obstacles.length; i++) {
      if (overlaps(this.obstacles[i], lower - margin, upper + margin)) this.nearby.push(this.obstacles[i]);
    }
  }

  private collideCluster(blocks: Records<ParticleBlock>, cluster: i32, thickness: f32, friction: f32): void {
    const first = blocks[cluster * CLUSTER_BLOCKS];
    const count = blocksIn(blocks, cluster);
    const bounds = this.clusters[cluster];
    const nearby = this.nearby;
    // The passes go on until every other obstacle has been tried since the last one that moved a particle.
    let untried = nearby.length;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      for (let i = 0; i < nearby.length; i++) {
        if (untried-- == 0) return;
        const obstacle = nearby[i];
        if (
          !overlaps(obstacle, bounds.lower, bounds.upper) ||
          !obstacle.collide(first, count, thickness, pass ? 0 : friction)
        )
          continue;
        computeBounds(first, count, bounds);
        untried = nearby.length - 1;
      }
    }
  }
}

function blocksIn(blocks: Records<ParticleBlock>, cluster: i32): i32 {
  return min(CLUSTER_BLOCKS, blocks.length - cluster * CLUSTER_BLOCKS);
}

function overlaps(obstacle: Obstacle, lower: Vec3, upper: Vec3): bool {
  return (((obstacle.lower <= upper) & (obstacle.upper >= lower)).bits() & 0b111) == 0b111;
}

/** Sets `bounds` to hold the paths of the free particles of `count` blocks. */
function computeBounds(first: ParticleBlock, count: i32, bounds: Bounds): void {
  const lower = Vec3x4.repeat(splat(Infinity));
  const upper = Vec3x4.repeat(splat(-Infinity));
  for (let i = 0; i < count; i++) {
    const block = Memory.after(first, i);
    // A pin is put at infinity, on the side where it has no effect.
    const infinity = splat(Infinity).unless(block.isFree);
    const away = Vec3x4.of(infinity, infinity, infinity);
    lower.set((block.position.min(block.previous) + away).min(lower));
    upper.set((block.position.max(block.previous) - away).max(upper));
  }
  const lowers = Vec4x4.scatter(lower);
  const uppers = Vec4x4.scatter(upper);
  bounds.lower = lowers.x.min(lowers.y).min(lowers.z.min(lowers.w));
  bounds.upper = uppers.x.max(uppers.y).max(uppers.z.max(uppers.w));
}

function keepAbove(block: ParticleBlock, height: f32, friction: f32): void {
  const depth = (splat(height) - block.position.y).max(zero()) & block.isFree;
  if (!(depth > zero()).any()) return;
  const oldDepth = (splat(height) - block.previous.y).max(zero()) & (depth > zero());
  const slide = Vec3x4.of(block.position.x - block.previous.x, zero(), block.position.z - block.previous.z);
  block.position -= slide * frictionShare(slide, depth - oldDepth, friction);
  block.position.y += depth;
  block.previous.y += oldDepth;
}
