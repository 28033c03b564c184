// @cold-all
// From a rig's rows to the kernel's record of which bones its bodies belong to, and how they hang.
import { List, Records } from "../../base/Buffer";
import { scratchList, scratchRecord } from "../../base/scratch";
import { Transform } from "../../math/Transform";
import { vec3 } from "../../math/vec3";
import { NO_BONE } from "../../skeleton/Skeleton";
import { Anchor, NO_ANCHOR, RigSim } from "../RigSim";
import { Doubles } from "./Doubles";
import { JointGraph } from "./JointGraph";
import { BodyRow, JointRow, NO_BODY } from "./rows";

/**
 * Gives a rig the roles that its rows have. The first call gives it its bodies too. Its permanent anchors come first
 * among its anchors, and keep their history.
 *
 * @param parents Each bone's parent.
 * @param ids The bodies' ids in the world.
 * @param maxJointArm A joint farther than this from its body's centre is no seam.
 * @param links Gets three numbers for each link: its body, its parent and its joint.
 */
export function defineRoles(
  rig: RigSim,
  bodies: Records<BodyRow>,
  joints: Records<JointRow>,
  order: List<i32>,
  parents: List<i32>,
  ids: List<i32>,
  scale: f64,
  maxJointArm: f64,
  links: List<i32>,
): void {
  const graph = JointGraph.of(bodies, joints, order);
  graph.findAnchors(parents);
  if (rig.bodies.length == 0) defineBodies(rig, graph, ids, scale);
  defineAnchors(rig, graph);

  graph.search(true);
  rig.links.resize(graph.reached.length - graph.anchorCount);
  links.resize(3 * rig.links.length);
  for (let i = 0; i < rig.links.length; i++) {
    const body = graph.reached[graph.anchorCount + i];
    links[3 * i] = body;
    links[3 * i + 1] = graph.steps[body].parent;
    links[3 * i + 2] = graph.steps[body].joint;
    defineLink(rig, graph, i, maxJointArm);
  }
}

function defineBodies(rig: RigSim, graph: JointGraph, ids: List<i32>, scale: f64): void {
  const offset = scratchRecord<Doubles>();
  for (let i = 0; i < graph.bodies.length; i++) {
    const row = graph.bodies[i];
    const anchor = graph.steps[i].anchor;
    const body = rig.bodies.appendZeroed();
    body.index = i;
    body.id = ids[i];
    body.keepsBonePosition = !!row.keepsBonePosition;
    // A dynamic body without a bone writes none, but is reset beside its anchor.
    body.writesBone = i32(row.bone) != NO_BONE;
    body.bone = i32(body.writesBone || anchor == NO_BODY ? row.bone : graph.bodies[anchor].bone);
    offset.setAlong(0, 0);
    if (body.bone != NO_BONE) offset.widen(rig.skeleton.bones[body.bone].restPosition);
    offset.setSum(row.position, offset, -scale);
    body.bodyInBone = Transform.of(offset.narrow(), row.rotation.narrow());
    body.boneInBody = body.bodyInBone.inverse();
  }
}

/** Makes each body an anchor, or else simulated. */
function defineAnchors(rig: RigSim, graph: JointGraph): void {
  const places = scratchList<i32>(graph.bodies.length);
  const known = rig.anchors.length;
  rig.anchors.resize(graph.anchorCount);
  let place = 0;
  for (let isPermanent = 1; isPermanent >= 0; isPermanent--) {
    for (let i = 0; i < graph.anchorCount; i++) {
      const body = rig.bodies[graph.reached[i]];
      if (i32(graph.bodies[body.index].isAnchor) != isPermanent) continue;
      const anchor = rig.anchors[place];
      if (!isPermanent || place >= known) {
        memory.fill(changetype<usize>(anchor), 0, offsetof<Anchor>());
        anchor.body = body;
        anchor.restart(rig.animatedPose(body));
      }
      anchor.hasChains = false;
      places[body.index] = place++;
    }
  }

  rig.simulated.clear();
  for (let i = 0; i < graph.bodies.length; i++) {
    const body = rig.bodies[i];
    const anchor = graph.steps[i].anchor;
    body.anchor = anchor == NO_BODY ? NO_ANCHOR : places[anchor];
    body.isSteered = !!graph.bodies[i].isSteered;
    if (graph.bodies[i].followsBone) continue;
    rig.simulated.push(body);
    if (anchor != NO_BODY) rig.anchors[body.anchor].hasChains = true;
  }
}

function defineLink(rig: RigSim, graph: JointGraph, index: i32, maxJointArm: f64): void {
  const link = rig.links[index];
  const body = rig.bodies[graph.reached[graph.anchorCount + index]];
  const row = graph.bodies[body.index];
  const step = graph.steps[body.index];
  const squared = step.arm.dot(step.arm);
  const reach = squared + max(max(row.inertia.x, row.inertia.y), row.inertia.z) / row.mass;
  const factor = reach > 0 ? -1 / reach : 0;
  link.body = body;
  link.parent = rig.bodies[step.parent];
  link.joint = step.arm.narrow();
  link.jointInParent = step.armInParent.narrow();
  link.lever = vec3(f32(step.arm.x * factor), f32(step.arm.y * factor), f32(step.arm.z * factor));
  // Joint projection holds only a seam, which would look torn if it opened. A steered body goes wherever its bone is
  // animated to, and a parent of other chains may not be placed on screen.
  const isSeam = !body.isSteered && link.parent.anchor == body.anchor && squared <= maxJointArm * maxJointArm;
  link.play = isSeam ? f32(graph.joints[step.joint].play) : Infinity;
}
