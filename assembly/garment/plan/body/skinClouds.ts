// Samples the skin of a model's body, bone by bone.
import { List, Records } from "../../../base/Buffer";
import { scratch, scratchList } from "../../../base/scratch";
import { Bounds } from "../../../math/Bounds";
import { highest, splat } from "../../../math/floats";
import { Vec3, lengthsSquared, xyzOnly } from "../../../math/vec3";
import { SkinnedMesh, Triangles } from "../SkinnedMesh";

/** A point counts for each bone that has this much of its weight, so the skin over a joint counts for both. */
const MIN_WEIGHT: f32 = 0.4;

/** A triangle with longer sides (model units) is sampled inside too, so that no cell of a relief is missed. */
const SAMPLE_SPACING: f32 = 0.4;
const MAX_SAMPLES_PER_SIDE = 16;

/** A bone whose skin is smaller than this (model units), such as a finger's, counts as a part of its parent. */
const MIN_SIZE: f32 = 0.8;

/** The points of one bone's skin, at rest. */
@unmanaged
export class Cloud extends List<Vec3> {
  /** The longest side of the points' bounds. */
  size(): f32 {
    const bounds = Bounds.empty();
    for (let i = 0; i < this.length; i++) bounds.include(this[i]);
    return highest(xyzOnly(bounds.upper - bounds.lower)).x();
  }
}

/**
 * Fills `clouds` with one for each bone, or with null for a bone that has no skin of its own.
 *
 * @param isSwung For each bone, whether physics moves it. Hair and the like have rigid bodies to stand for them.
 * @param parents For each bone. A root's is no bone's number.
 */
export function sampleSkin(
  surface: Records<Triangles>,
  isSwung: List<bool>,
  parents: List<i32>,
  clouds: List<Cloud | null>,
): void {
  clouds.zero(parents.length);
  for (let bone = 0; bone < clouds.length; bone++) if (!isSwung[bone]) clouds[bone] = scratch<Cloud>();
  for (let i = 0; i < surface.length; i++) sample(surface[i].mesh, surface[i].corners, clouds);

  const isSmall = scratchList<bool>(clouds.length);
  for (let bone = 0; bone < clouds.length; bone++)
    isSmall[bone] = isSwung[bone] || cloudOf(clouds, bone).size() < MIN_SIZE;
  for (let bone = 0; bone < clouds.length; bone++) {
    if (!isSmall[bone]) continue;
    let owner = bone;
    while (isSmall[owner] && <u32>parents[owner] < <u32>parents.length) owner = parents[owner];
    const cloud = clouds[bone];
    if (cloud && !isSmall[owner]) for (let i = 0; i < cloud.length; i++) cloudOf(clouds, owner).push(cloud[i]);
    clouds[bone] = null;
  }
}

function cloudOf(clouds: List<Cloud | null>, bone: i32): Cloud {
  return changetype<Cloud>(clouds[bone]);
}

function sample(mesh: SkinnedMesh, corners: List<i32>, clouds: List<Cloud | null>): void {
  const slots = slotsThatCount(mesh, clouds);
  const isSampled = scratchList<bool>(mesh.vertexCount);
  for (let first = 0; first < corners.length; first += 3) {
    const a = corners[first];
    const b = corners[first + 1];
    const c = corners[first + 2];
    if (!mesh.hasAll(a, b, c) || !(slots[a] | slots[b] | slots[c])) continue;
    const origin = mesh.positions.at(a);
    const ab = mesh.positions.at(b) - origin;
    const ac = mesh.positions.at(c) - origin;
    const sides = lengthsSquared(ab, ac, ac - ab, ab);
    if ((sides < splat(Infinity)).bits() != 0b1111) continue;
    for (let i = first; i < first + 3; i++) {
      if (!isSampled[corners[i]]) add(mesh, corners[i], slots, mesh.positions.at(corners[i]), clouds);
      isSampled[corners[i]] = true;
    }
    const steps = min(MAX_SAMPLES_PER_SIDE, <i32>ceil(sqrt(highest(sides).x()) / SAMPLE_SPACING));
    for (let onB = 0; onB < steps; onB++) {
      for (let onC = onB ? 0 : 1; onC < steps && onB + onC <= steps; onC++) {
        const onA = 1 - <f64>onB / steps - <f64>onC / steps;
        const nearest = onA >= <f64>max(onB, onC) / steps ? a : onB >= onC ? b : c;
        add(mesh, nearest, slots, origin + (ab * splat(<f32>onB) + ac * splat(<f32>onC)) / splat(<f32>steps), clouds);
      }
    }
  }
}

/** For each vertex, a bit for each of its four slots whose bone it counts for. */
function slotsThatCount(mesh: SkinnedMesh, clouds: List<Cloud | null>): List<u8> {
  const slots = scratchList<u8>(mesh.vertexCount);
  for (let vertex = 0; vertex < slots.length; vertex++) {
    for (let heavy = (mesh.weights.lanes(4 * vertex) >= splat(MIN_WEIGHT)).bits(); heavy; heavy &= heavy - 1)
      if (clouds.find(mesh.boneIn(4 * vertex + ctz(heavy)))) slots[vertex] |= <u8>(heavy & -heavy);
  }
  return slots;
}

/** Adds a point to the clouds of a vertex's bones. */
function add(mesh: SkinnedMesh, vertex: i32, slots: List<u8>, point: Vec3, clouds: List<Cloud | null>): void {
  for (let left = <i32>slots[vertex]; left; left &= left - 1)
    cloudOf(clouds, mesh.boneIn(4 * vertex + ctz(left))).push(point);
}
