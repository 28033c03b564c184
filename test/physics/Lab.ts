import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Channel } from "../../src/solver/Channel.js";
import { openTransport } from "../../src/solver/transport/openTransport.js";
import { springJointOf, addBulletBody, bulletColliderOf, removeBulletParts } from "../../src/solver/bulletBodies.js";
import { PROFILES } from "../../src/solver/profiles.js";
import { World } from "../../src/solver/World.js";
import { compileKernel } from "../../src/wasm/compileKernel.js";
import { Kernel } from "../../src/wasm/Kernel.js";
import { BodyResult } from "../../src/wasm/records.generated.js";

export const STEP = 1 / 60;
export const PASSES = 10;
export const GRAVITY = 98;
export const AXES = [Vector3.Right(), Vector3.Up(), Vector3.Forward()];

export const sphere = (radius) => ({ kind: "sphere", radius });
export const capsule = (radius, length) => ({ kind: "capsule", radius, length });
export const box = (...halfExtents) => ({ kind: "box", halfExtents });

export const LOCKED = { lower: [0, 0, 0], upper: [0, 0, 0], stiffness: [0, 0, 0] };
export const FREE = { lower: [1, 1, 1], upper: [-1, -1, -1], stiffness: [0, 0, 0] };

/** Locked axes, but for one. */
export function oneAxis(axis, lower, upper, stiffness = 0) {
  const only = (value) => [0, 0, 0].with(axis, value);
  return { lower: only(lower), upper: only(upper), stiffness: only(stiffness) };
}

const tuple = (value) => value.asArray?.() ?? value;
const transform = ({ position = [0, 0, 0], rotation = [0, 0, 0, 1] }) => ({
  position: tuple(position),
  rotation: tuple(rotation),
});

/** A world on the inline transport, with defaults for all that a test leaves out. It has no gravity unless given. */
export class Lab {
  #steps = 0;

  constructor(channel, { gravity = [0, 0, 0], timeStep = STEP, profile = "babylon-mmd" } = {}) {
    this.world = new World(channel, { timeStep, iterations: PASSES, gravity, meter: 12.5, profile: PROFILES[profile] });
  }

  static async open(settings = {}) {
    const module = await compileKernel();
    const { transport } = await openTransport(module, "inline", () => undefined);
    return new Lab(new Channel(await Kernel.instantiate(module), transport), settings);
  }

  static withGravity(settings = {}) {
    return Lab.open({ gravity: [0, -GRAVITY, 0], ...settings });
  }

  body(def = {}) {
    const { mass = 1, inertia = [mass, mass, mass], linearDamping = 0, angularDamping = 0 } = def;
    const id = addBulletBody(this.world, { mass, inertia, linearDamping, angularDamping });
    this.place(id, def);
    if (def.shape) this.collider(id, def);
    return id;
  }

  place(id, def) {
    this.world.place(id, transform(def));
    this.world.setVelocity(id, tuple(def.velocity ?? [0, 0, 0]), tuple(def.spin ?? [0, 0, 0]));
  }

  collider(body, { shape, friction = 0, restitution = 0, groups = 1, mask = 0xffff }) {
    return this.world.colliders.add(
      bulletColliderOf(body, { shape, friction, restitution, groups, mask }, this.world.channel.takeTag()),
    );
  }

  /** A slab whose top is the plane y = 0. */
  floor(def = {}) {
    return this.body({ mass: 0, shape: box(50, 1, 50), position: [0, -1, 0], ...def });
  }

  joint(a, b, { frameA = {}, frameB = {}, linear = LOCKED, angular = LOCKED, usesFrameOffset = true } = {}) {
    const frames = { frameA: transform(frameA), frameB: transform(frameB) };
    return this.world.springJoints.add(springJointOf(a, b, { ...frames, linear, angular, usesFrameOffset }));
  }

  remove(contents) {
    removeBulletParts(this.world, { bodies: [], colliders: [], joints: [], ...contents });
  }

  /** @param moves Gives [body, pose] for each kinematic body that moves in a step. Steps count from 1. */
  step(count = 1, moves = (_step) => []) {
    for (let i = 0; i < count; i++) {
      this.world.beginStep();
      for (const [body, pose] of moves(++this.#steps)) this.world.move(body, transform(pose));
      this.world.finishStep(this.#steps * STEP);
    }
    this.world.channel.submit();
    this.world.channel.swap();
  }

  read(id) {
    const { pose, velocity } = BodyResult.read(this.world.channel.kernel.view, this.world.resultAddress(id)).state;
    return {
      position: new Vector3(...pose.position),
      rotation: new Quaternion(...pose.rotation),
      velocity: new Vector3(...velocity.linear),
      spin: new Vector3(...velocity.angular),
    };
  }

  /** The body's state after each of the next steps. */
  trace(id, count) {
    return Array.from({ length: count }, () => (this.step(), this.read(id)));
  }
}
