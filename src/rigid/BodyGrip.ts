import { vec3 } from "gl-matrix";
import { type Vector, newRotation, newVector } from "../support/vectors.js";
import type { Actor } from "./Actor.js";
import type { ActorWorld } from "./ActorWorld.js";
import type { Body } from "./Body.js";
import type { Joint } from "./Joint.js";

/** The name of a grip's hand among the actors. Snapshots hold it, so it must not change. */
const HAND_NAME = "yuremono grip";

/** The spring's rate (rad/s) with the held body alone on it. */
const SPRING_RATE = 40;

/** The spring is drawn out no farther than this (m), so that a long drag cannot tear the hair off. */
const LONGEST_PULL = 0.16;

/** A hand that would have to move farther than this (m) in a frame follows a teleport, and must not drag the body back. */
const LONGEST_MOVE = 1;

const [position, rotation] = [newVector(), newRotation()];
const [held, pull, turn] = [new Float64Array(3), new Float64Array(3), new Float64Array(4)];

/** Ties a point of a dynamic body, by a spring, to a kinematic hand that goes towards a target. */
export class BodyGrip {
  readonly #hand: Actor;
  readonly #joint: Joint;
  readonly #target: Vector;
  /** Where the hand was last sent. */
  readonly #place: Vector;
  readonly #stopLeading: () => void;

  constructor(body: Body, point: Readonly<Vector>) {
    const { world, mass } = body;
    const slide = { spring: { stiffness: mass * SPRING_RATE ** 2, damping: mass * SPRING_RATE } };
    const axes = { x: slide, y: slide, z: slide, twist: "free", swingY: "free", swingZ: "free" } as const;
    body._registry.world.joints.checkRoom(1);
    this.#hand = world.addActor({ name: HAND_NAME, type: "kinematic", position: point });
    this.#joint = world.addJoint({ kind: "sixDof", a: this.#hand, b: body, anchor: point, ...axes });
    this.#target = newVector(point.x, point.y, point.z);
    this.#place = newVector(point.x, point.y, point.z);
    this.#stopLeading = world.on("frame", () => this.#lead());
  }

  moveTo({ x, y, z }: Readonly<Vector>): void {
    this.#target.x = x;
    this.#target.y = y;
    this.#target.z = z;
  }

  release(): void {
    this.#stopLeading();
    if (!this.#hand.isRemoved) this.#hand.remove();
  }

  #lead(): void {
    if (this.#joint.isRemoved) return this.release();
    const { b: body, frameB } = this.#joint._plan;
    const { meter } = body._registry;
    const target = this.#target;
    const place = this.#place;
    body.readPose(position, rotation);
    turn[0] = rotation.x;
    turn[1] = rotation.y;
    turn[2] = rotation.z;
    turn[3] = rotation.w;
    vec3.transformQuat(held, frameB.position, turn);
    pull[0] = target.x - (held[0] += position.x);
    pull[1] = target.y - (held[1] += position.y);
    pull[2] = target.z - (held[2] += position.z);
    vec3.scaleAndAdd(held, held, pull, Math.min(1, (LONGEST_PULL * meter) / Math.sqrt(vec3.squaredLength(pull))));
    const move = Math.sqrt((held[0] - place.x) ** 2 + (held[1] - place.y) ** 2 + (held[2] - place.z) ** 2);
    place.x = held[0];
    place.y = held[1];
    place.z = held[2];
    if (move > LONGEST_MOVE * meter) this.#hand.position = place;
    else this.#hand.moveTo(place);
  }
}

/** Removes the hands of all grips, such as those that a snapshot has brought back and that nobody could release. */
export function removeGripHands(world: ActorWorld): void {
  for (const actor of world.actors) if (actor.name === HAND_NAME) actor.remove();
}
