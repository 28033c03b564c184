// The quick half of the divergence guard. Scripts find out which chains have run away only if this finds any body.
import { lengthSquared } from "../../math/vec3";
import { Packet } from "../../protocol/Packet";
import { resultState } from "../../protocol/results";
import { RigSim } from "../RigSim";

/** Whether the results have any body farther than this from the anchor that it hangs from. */
export function hasDistantBodies(rig: RigSim, front: Packet, distance: f32): bool {
  for (let i = 0; i < rig.links.length; i++) {
    const body = rig.links[i].body;
    const anchor = resultState(front, rig.world, rig.anchors[body.anchor].body.id).pose.position;
    if (lengthSquared(resultState(front, rig.world, body.id).pose.position - anchor) > distance * distance) return true;
  }
  return false;
}
