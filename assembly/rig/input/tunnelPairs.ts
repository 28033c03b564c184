// @cold-all
import { List, Records } from "../../base/Buffer";
import { scratchList, scratchRecord } from "../../base/scratch";
import { Shape } from "../../geometry/Solid";
import { vec3 } from "../../math/vec3";
import { NO_BONE } from "../../skeleton/Skeleton";
import { BoneSearch } from "../plan/BoneSearch";
import { Doubles } from "../plan/Doubles";
import { BodyRow } from "../plan/rows";
import { RigInputSim } from "./RigInputSim";

/** A model has at most this many legs. It bounds the work of finding and watching them. */
const MAX_LEGS = 32;

/**
 * Lists the bodies that a leg may tunnel through and then hold on its wrong side.
 *
 * A leg is an upright capsule beside a body, on a bone below the one that the body hangs from. Hair may rest on either
 * side of a leg, but coats hang from the chest: so for a box, any bone will do but that one and those above it.
 *
 * @param parents Each bone's parent.
 * @param legCosine A capsule is upright if the cosine of its tilt is above this.
 */
export function findTunnelPairs(
  input: RigInputSim,
  bodies: Records<BodyRow>,
  parents: List<i32>,
  legCosine: f64,
): void {
  const rig = input.rig;
  const drags = scratchList<f32>(rig.anchors.length);
  for (let i = 0; i < rig.links.length; i++) {
    const body = rig.links[i].body;
    drags[body.anchor] = max(drags[body.anchor], f32(bodies[body.index].drag));
  }

  const along = scratchRecord<Doubles>();
  const place = scratchRecord<Doubles>();
  for (let index = 0, legs = 0; index < rig.anchors.length && legs < MAX_LEGS; index++) {
    const leg = bodies[rig.anchors[index].body.index];
    along.setAlong(1, 1);
    along.rotate(leg.rotation, 1);
    if (!leg.isAnchor || i32(leg.shape) != Shape.Capsule || abs(along.y) <= legCosine) continue;
    legs++;
    const halfLength = leg.core.y + leg.radius;
    const onLeg = BoneSearch.of(parents, 0);
    if (i32(leg.bone) != NO_BONE) onLeg.mark(i32(leg.bone), 1);
    // NO_BONE comes first.
    const aboveLeg = scratchList<i32>(parents.length + 1);
    for (let bone = i32(leg.bone); bone != NO_BONE; bone = parents[bone]) aboveLeg[bone + 1] = 1;

    for (let i = 0; i < rig.links.length; i++) {
      const body = rig.links[i].body;
      const row = bodies[body.index];
      const bone = i32(bodies[rig.anchors[body.anchor].body.index].bone);
      if (row.shape < 0 || !row.meets(leg) || onLeg.findMark(bone)) continue;
      if (i32(row.shape) != Shape.Box && !aboveLeg[bone + 1]) continue;
      place.setSum(row.position, leg.position, -1);
      if (abs(place.dot(along)) > halfLength) continue;
      place.rotate(leg.rotation, -1);
      const distance = sqrt(place.x * place.x + place.z * place.z);
      if (distance < leg.radius) continue;

      const core = row.core;
      const middleExtent = max(min(core.x, core.y), min(max(core.x, core.y), core.z));
      const pair = input.tunnelPairs.append();
      pair.side = vec3(f32(place.x / distance), 0, f32(place.z / distance));
      pair.body = body.index;
      pair.leg = index;
      pair.halfLength = f32(halfLength);
      pair.reach = f32(leg.radius + row.radius + middleExtent);
      pair.drag = drags[body.anchor];
    }
  }
}
