// From particles to drawn vertices. Each particle gets a frame from its neighbours, and vertices are skinned to those
// frames as they would be to bones. That keeps a mesh's own normals, works for any winding, and lets a coarse sheet
// carry layers and trimmings in their order.
//
// A frame that turned all of a vertex's offset would overshoot a bend by as much as plain interpolation falls short of
// it. So the offset of p, the blend of the vertex's particles at rest, is half turned and half interpolated: Phong
// deformation (James 2020). With pᵢ a particle at rest, xᵢ its present place and Aᵢ the change of its frame:
//
//   Mᵢ x₀ = xᵢ + Aᵢ (x₀ − (p + pᵢ) / 2)
//
// The coarse sheet cannot show how the bones deform the mesh between its particles. A particle's detail share ρ adds
// that detail back. With M the motion of its frame, and T the motion that the skinned particles would give it:
//
//   x = Σ wᵢ (Mᵢ − ρᵢ Tᵢ) x₀ + Σ wᵢ ρᵢ skinned(x₀ + (pᵢ − p) / 2)
//
// The offsets (pᵢ − p) / 2 are those that Tᵢ has. They cancel only where all four ρ are alike.
// At ρ = 1, a sheet that lies on its targets draws exactly the skinned mesh.
import { Points } from "../math/Particles";
import { List, Records, newList, newRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Floats, TINY, one, splat, zero } from "../math/floats";
import { Mat4 } from "../math/Mat4";
import { Vec3, cross, dot, lengthSquared, normalize } from "../math/vec3";
import { Influences, SkinnedPoint } from "./skinning";

/** An edge that is too long by less than this share is not worth another pass. */
const NOTABLE_EXCESS = <f32>0.1;

/** A particle that is this far from its target (model units) shows half the rig's detail, which may lie in a limb. */
const DETAIL_REACH = <f32>0.2;

/** Weights that should sum to 1 miss it by less than this. */
const NEGLIGIBLE_WEIGHT = <f32>1e-6;

/** How much of the rig's own look suits particles at these squared distances from their targets, in model units. */
export function nearnessToRig(distanceSquared: Floats): Floats {
  return one() / (one() + distanceSquared * splat(1 / (DETAIL_REACH * DETAIL_REACH)));
}

/** A neighbour's part in the two tangents of a particle: a least-squares fit of the deformation. */
@shared
@unmanaged
export class Spoke {
  particle: i32;
  neighbour: i32;
  alongFirst: f32;
  alongSecond: f32;
}

/** A drawn vertex: how the bones would move it, and which particles do. */
@shared
@unmanaged
export class DrawnVertex {
  skin: SkinnedPoint;
  /** Near a pin these weights sum to less than 1, and the skin takes the rest. */
  particles: Influences;
}

@unmanaged
export class MeshDeformer {
  vertices: Records<DrawnVertex>;
  /** Three floats for each vertex, and one to spare. */
  positions: List<f32>;
  normals: List<f32>;
  detailShares: List<f32>;
  private spokes: Records<Spoke>;
  /** Particle i's spokes end at `spokeEnds[i]`. */
  private spokeEnds: List<i32>;
  /** For each vertex, p / 2. */
  private pivots: List<Vec3>;
  /** For each particle, pᵢ / 2 with 1 in the fourth lane; and that times the present ρᵢ. */
  private restPivots: List<Vec3>;
  private detailPivots: List<Vec3>;
  /** For each particle: from the rest pose into its frame, and from the rest pose to the present one. */
  private inverseRestFrames: Records<Mat4>;
  private motions: Records<Mat4>;

  static create(): MeshDeformer {
    const surface = Memory.allocate<MeshDeformer>();
    surface.vertices = newRecords<DrawnVertex>();
    surface.positions = newList<f32>();
    surface.normals = newList<f32>();
    surface.detailShares = newList<f32>();
    surface.pivots = newList<Vec3>();
    surface.restPivots = newList<Vec3>();
    surface.detailPivots = newList<Vec3>();
    surface.spokes = newRecords<Spoke>();
    surface.spokeEnds = newList<i32>();
    surface.inverseRestFrames = newRecords<Mat4>();
    surface.motions = newRecords<Mat4>();
    return surface;
  }

  release(): void {
    this.vertices.release();
    this.positions.release();
    this.normals.release();
    this.detailShares.release();
    this.pivots.release();
    this.restPivots.release();
    this.detailPivots.release();
    this.spokes.release();
    this.spokeEnds.release();
    this.inverseRestFrames.release();
    this.motions.release();
    Memory.release(this);
  }

  /** Adds a spoke to a particle. The particles must be given theirs in order. */
  addSpoke(spoke: Spoke): void {
    while (this.spokeEnds.length <= spoke.particle) this.spokeEnds.push(this.spokes.length);
    Memory.copy(this.spokes.append(), spoke);
    this.spokeEnds[spoke.particle] = this.spokes.length;
  }

  /** Takes the particles' rest pose, once all spokes and vertices are there. */
  bind(rest: Points, count: i32): void {
    while (this.spokeEnds.length < count) this.spokeEnds.push(this.spokes.length);
    this.inverseRestFrames.resize(count);
    this.motions.resize(count);
    this.restPivots.resize(count);
    this.detailPivots.resize(count);
    for (let i = 0; i < count; i++) {
      const frame = this.frame(rest, i);
      frame.origin = (frame.origin * splat(0.5)).withW(one());
      this.restPivots[i] = frame.origin;
      this.inverseRestFrames[i].set(inverseOf(frame));
    }
    this.pivots.resize(this.vertices.length);
    for (let i = 0; i < this.vertices.length; i++) {
      const blended = this.vertices[i].particles.blendPoints(this.restPivots);
      this.pivots[i] = blended * (one() / blended.wwww().max(splat(TINY)));
    }
    this.positions.zero(3 * this.vertices.length + 1);
    this.normals.zero(3 * this.vertices.length + 1);
  }

  /**
   * Fills in `positions` and `normals`.
   *
   * @param skinned The particles' skinned positions.
   * @param weight From the skinned pose (0) to the particles' (1).
   */
  deform(particles: Points, skinned: Points, skinning: Records<Mat4>, weight: f32): void {
    for (let i = 0; i < this.motions.length; i++) {
      const frame = this.frame(particles, i);
      const share = this.detailShares[i] * nearnessToRig(splat(lengthSquared(particles[i] - skinned[i]))).x();
      if (share > 0) frame.set(frame + this.frame(skinned, i).weighted(splat(-share)));
      this.motions[i].set(frame.weighted(splat(weight)) * this.inverseRestFrames[i]);
      this.detailPivots[i] = this.restPivots[i] * splat(share * weight);
    }
    for (let i = 0; i < this.vertices.length; i++) {
      const vertex = this.vertices[i];
      const motion = vertex.particles.blend(this.motions);
      // The fourth lane of an origin has summed the weights wᵢ (1 − ρᵢ). The skin takes the rest.
      const skinWeight = <f32>1 - motion.origin.w();
      let position = motion.point(vertex.skin.position - this.pivots[i]);
      let normal = motion.direction(vertex.skin.normal);
      if (skinWeight > NEGLIGIBLE_WEIGHT) {
        const skin = vertex.skin.bones.blend(skinning);
        const detail = vertex.particles.blendPoints(this.detailPivots);
        const offset = detail - this.pivots[i] * detail.wwww();
        position += skin.direction(vertex.skin.position * splat(skinWeight) + offset) + skin.origin * splat(skinWeight);
        normal += skin.direction(vertex.skin.normal) * splat(skinWeight);
      }
      this.positions.setLanes(3 * i, position);
      this.normals.setLanes(3 * i, normalize(normal));
    }
  }

  /** Whether `limitStretch` would shorten any edge. */
  isStretched(points: Points, reference: Points, skinShares: List<f32>, ratio: f32): bool {
    for (let i = 0; i < this.spokes.length; i++) {
      const a = this.spokes[i].particle;
      const b = this.spokes[i].neighbour;
      if (b < a || skinShares[a] + skinShares[b] == 2) continue;
      if (lengthSquared(points[b] - points[a]) > ratio * ratio * lengthSquared(reference[b] - reference[a]))
        return true;
    }
    return false;
  }

  /**
   * Shortens the edges that are over `ratio` times as long as in `reference`, and says whether any was well over.
   *
   * @param skinShares For each particle, how much it resists. One with 1 is not moved.
   */
  limitStretch(points: Points, reference: Points, skinShares: List<f32>, ratio: f32): bool {
    let wasFarOff = false;
    for (let a = 0, i = 0; a < this.spokeEnds.length; a++) {
      for (const end = this.spokeEnds[a]; i < end; i++) {
        const b = this.spokes[i].neighbour;
        if (b < a) continue;
        const edge = points[b] - points[a];
        const longest = ratio * ratio * lengthSquared(reference[b] - reference[a]);
        const freeA = <f32>1 - skinShares[a];
        const freeB = <f32>1 - skinShares[b];
        const freedom = freeA + freeB;
        if (!(lengthSquared(edge) > longest && freedom > 0)) continue;
        const excess = <f32>1 - sqrt(longest / lengthSquared(edge));
        points[a] = points[a] + edge * splat((excess * freeA) / freedom);
        points[b] = points[b] - edge * splat((excess * freeB) / freedom);
        if (excess > NOTABLE_EXCESS) wasFarOff = true;
      }
    }
    return wasFarOff;
  }

  /** Returns a particle's frame: its two tangents as they are stretched, and its unit normal. One whose neighbours span no plane is only moved, not turned. */
  private frame(points: Points, particle: i32): Mat4 {
    const origin = points[particle];
    let first: Vec3 = zero();
    let second: Vec3 = zero();
    for (let i = particle ? this.spokeEnds[particle - 1] : 0, end = this.spokeEnds[particle]; i < end; i++) {
      const spoke = this.spokes[i];
      const edge = points[spoke.neighbour] - origin;
      first += edge * splat(spoke.alongFirst);
      second += edge * splat(spoke.alongSecond);
    }
    const frame = Mat4.identity();
    const normal = cross(first, second);
    if (lengthSquared(normal) > 1e-12) {
      frame.x = first.xyz();
      frame.y = second.xyz();
      frame.z = normalize(normal).xyz();
    }
    frame.origin = origin.withW(one());
    return frame;
  }
}

function inverseOf(frame: Mat4): Mat4 {
  const x = cross(frame.y, frame.z);
  const rows = Mat4.of(x, cross(frame.z, frame.x), cross(frame.x, frame.y), zero());
  const inverse = rows.weighted(one() / dot(x, frame.x)).transposedAxes();
  inverse.origin = inverse.direction(-frame.origin).withW(one());
  return inverse;
}
