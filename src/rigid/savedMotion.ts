// Where a world's bodies are and how they move, as a snapshot's durable data, in the solver's coordinates.
// A body goes by its number: those of the host come first, then the actors. Every pose is that of a mass frame.
import { count, indexBelow, indicesBelow, savedRecord, seconds } from "../solver/snapshot/checks.js";
import type { DurableState } from "../solver/snapshot/DurableState.js";
import * as rows from "../solver/snapshot/rows.js";
import type { Transform } from "../support/tuples.js";
import * as is from "../support/checks.js";
import type { DurableBody, Velocity } from "../wasm/records.generated.js";

export interface SavedMotion {
  /** The world's clock (s), which gusts follow. */
  readonly time: number;
  /** A row for each body. The velocity is that of the centre of mass. */
  readonly poses: Float32Array;
  readonly velocities: Float32Array;
  /** A row for each actor: its pose before the last step, and the seconds for which it stays awake even if it is slow. */
  readonly previousPoses: Float32Array;
  readonly awakeTimes: Float32Array;
  readonly asleep: Int32Array;
  /** The bodies that have been put somewhere since the last step. */
  readonly placed: Int32Array;
  readonly targets: readonly SavedTarget[];
  readonly forces: readonly SavedForce[];
  /** For each joint, its turn about its axis (rad), with whole turns. */
  readonly twists: Float32Array;
  /** The contacts and trigger overlaps whose beginning has been reported. */
  readonly touches: readonly SavedTouch[];
}

/** Where a kinematic actor has been told to go. */
interface SavedTarget {
  readonly body: number;
  readonly pose: Float32Array;
  readonly isForOneStep: boolean;
}

/** A force and a torque for the next step, and those that the body holds for the time of a frame. */
interface SavedForce {
  readonly body: number;
  readonly next: Float32Array;
  readonly held: Float32Array;
}

/** Two shapes, each by its body and its place among that body's shapes. */
interface SavedTouch {
  readonly a: number;
  readonly shapeA: number;
  readonly b: number;
  readonly shapeB: number;
}

/** The solver's ids of a world's things, by their numbers in a snapshot. */
export interface Numbering {
  readonly bodies: readonly number[];
  /** For each body, those of its shapes. */
  readonly shapes: readonly (readonly number[])[];
  readonly joints: readonly number[];
  /** The number of the first actor. */
  readonly firstActor: number;
}

const NO_FORCE: Velocity = { linear: [0, 0, 0], angular: [0, 0, 0] };

export function saveMotion(state: DurableState, numbering: Numbering): SavedMotion {
  const byId = new Map(state.bodies.map((body) => [body.id, body]));
  const bodies = numbering.bodies.map((id) => byId.get(id) as DurableBody);
  const actors = bodies.slice(numbering.firstActor);
  const twists = new Map(state.joints.map(({ id, twist }) => [id, twist]));
  const shapes = new Map(numbering.shapes.flatMap((ids, body) => ids.map((id, shape) => [id, { body, shape }])));
  const those = (test: (body: DurableBody) => boolean): number[] => [...bodies.keys()].filter((i) => test(bodies[i]));
  return {
    time: state.time,
    poses: rows.packPoses(bodies.map(({ state }) => state.pose)),
    velocities: rows.packVelocities(bodies.map(({ state }) => state.velocity)),
    previousPoses: rows.packPoses(actors.map(({ previousPose }) => previousPose)),
    awakeTimes: Float32Array.from(actors, ({ awakeTime }) => awakeTime || 0),
    asleep: Int32Array.from(those(({ isAsleep }) => isAsleep)),
    placed: Int32Array.from(those(({ hasJumped }) => hasJumped)),
    targets: those(({ hasTarget }) => hasTarget).map((body) => ({
      body,
      pose: rows.packPoses([bodies[body].target]),
      isForOneStep: bodies[body].isTargetForOneStep,
    })),
    forces: those(({ force, heldForce }) => acts(force) || acts(heldForce)).map((body) => ({
      body,
      next: rows.packVelocities([bodies[body].force]),
      held: rows.packVelocities([bodies[body].heldForce]),
    })),
    twists: rows.packNumbers(numbering.joints.map((id) => twists.get(id) ?? 0)),
    touches: state.touches.flatMap((touch) => {
      const [a, b] = [shapes.get(touch.a), shapes.get(touch.b)];
      return a && b ? [{ a: a.body, shapeA: a.shape, b: b.body, shapeB: b.shape }] : [];
    }),
  };
}

/** @param bodies The number of all bodies, actors included. */
export function checkMotion(bodies: number, actors: number, joints: number): is.Check<SavedMotion> {
  const body = indexBelow(bodies);
  return savedRecord<SavedMotion>({
    time: seconds,
    poses: rows.poseRows(bodies),
    velocities: rows.velocityRows(bodies),
    previousPoses: rows.poseRows(actors),
    awakeTimes: rows.numberRows(actors, Infinity),
    asleep: indicesBelow(bodies),
    placed: indicesBelow(bodies),
    targets: is.listOf(savedRecord<SavedTarget>({ body, pose: rows.poseRows(1), isForOneStep: is.flag })),
    forces: is.listOf(savedRecord<SavedForce>({ body, next: rows.velocityRows(1), held: rows.velocityRows(1) })),
    twists: rows.numberRows(joints),
    touches: is.listOf(savedRecord<SavedTouch>({ a: body, shapeA: count, b: body, shapeB: count })),
  });
}

/**
 * The state to give a solver, which has no cloth yet.
 *
 * @param toMassFrame Turns a saved pose of a body into that of its present mass frame.
 */
export function motionToState(
  saved: SavedMotion,
  { bodies, shapes, joints, firstActor }: Numbering,
  toMassFrame: (body: number, pose: Transform) => Transform,
): DurableState {
  const [asleep, placed] = [new Set(saved.asleep), new Set(saved.placed)];
  const targets = new Map(saved.targets.map((target) => [target.body, target]));
  const forces = new Map(saved.forces.map((force) => [force.body, force]));
  return {
    time: saved.time,
    bodies: bodies.map((id, body) => {
      const pose = toMassFrame(body, rows.poseAt(saved.poses, body));
      const [actor, target, force] = [body - firstActor, targets.get(body), forces.get(body)];
      return {
        id,
        state: { pose, velocity: rows.velocityAt(saved.velocities, body) },
        previousPose: actor < 0 ? pose : toMassFrame(body, rows.poseAt(saved.previousPoses, actor)),
        target: target ? toMassFrame(body, rows.poseAt(target.pose, 0)) : pose,
        force: force ? rows.velocityAt(force.next, 0) : NO_FORCE,
        heldForce: force ? rows.velocityAt(force.held, 0) : NO_FORCE,
        awakeTime: actor < 0 ? 0 : saved.awakeTimes[actor],
        isAsleep: asleep.has(body),
        hasJumped: placed.has(body),
        hasTarget: target !== undefined,
        isTargetForOneStep: target?.isForOneStep ?? false,
      };
    }),
    joints: joints.map((id, joint) => ({ id, twist: saved.twists[joint] })),
    touches: saved.touches.flatMap((touch) => {
      const [a, b] = [shapes[touch.a].at(touch.shapeA), shapes[touch.b].at(touch.shapeB)];
      return a === undefined || b === undefined ? [] : [{ a, b }];
    }),
    cloths: [],
  };
}

function acts({ linear, angular }: Velocity): boolean {
  return linear.some(Boolean) || angular.some(Boolean);
}
