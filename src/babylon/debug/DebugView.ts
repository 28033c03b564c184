import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { ActorWorld } from "../../rigid/ActorWorld.js";
import type { Body } from "../../rigid/Body.js";
import type { Contact } from "../../rigid/events.js";
import type { Joint } from "../../rigid/Joint.js";
import type { RigBody, RigJoint } from "../../rigid/RigBody.js";
import * as is from "../../support/checks.js";
import { checkOptionNames } from "../../support/checks.js";
import { neverProxy } from "../../support/reactivity.js";
import type { Placement, Vector } from "../../support/vectors.js";
import { Pen } from "./Pen.js";

/** The first values of a debug view's switches. Each is on by default. */
export type DebugViewOptions = Partial<Pick<DebugView, "shapes" | "joints" | "contacts" | "sleep">>;

/** Where a joint is in the frames of its bodies. A restored snapshot may move it, and then gives it new settings. */
type JointPivots = Pick<RigJoint, "anchorA" | "anchorB"> & Pick<Joint, "settings">;

const SWITCHES = ["shapes", "joints", "contacts", "sleep"] as const;

/** The colours of the lines, chosen to show on a light backdrop and on a dark one. */
const COLORS = {
  static: Color4.FromHexString("#8a8fa3ff"),
  kinematic: Color4.FromHexString("#1c7ef2ff"),
  dynamic: Color4.FromHexString("#0fa84eff"),
  asleep: Color4.FromHexString("#9a6ad6ff"),
  trigger: Color4.FromHexString("#10b5c4ff"),
  joint: Color4.FromHexString("#f59300ff"),
  contact: Color4.FromHexString("#f01e2cff"),
};

const UNSCALED = Vector3.One();
const position = new Vector3();
const rotation = new Quaternion();
const bodyPose = new Matrix();
const shapePose = new Matrix();
const centre = new Vector3();
const endA = new Vector3();
const endB = new Vector3();

/** Draws a physics world in lines, over all else, each time that a scene renders. */
export class DebugView {
  static {
    neverProxy(this);
  }

  /** Whether shapes are drawn. */
  shapes = true;
  /** Whether joints are drawn. */
  joints = true;
  /** Whether contact points are drawn. While it is on, each frame asks the solver for them. */
  contacts = true;
  /** Whether sleeping bodies have a colour of their own. */
  sleep = true;

  readonly #world: ActorWorld;
  readonly #pen: Pen;
  readonly #pivots = new WeakMap<Joint, JointPivots>();
  readonly #subscriptions: (() => void)[];
  #contacts: readonly Contact[] = [];
  #isAsking = false;

  /** @param world A `PhysicsWorld`, or a model's `world`. The view is disposed after it, or with the scene. */
  constructor(scene: Scene, world: ActorWorld, options: DebugViewOptions = {}) {
    if (typeof scene?.getTransformMatrix !== "function") throw new TypeError("scene must be a Babylon scene.");
    if (scene.isDisposed) throw new Error("The scene has been disposed.");
    if (typeof world?.getContacts !== "function")
      throw new TypeError("world must be a PhysicsWorld, or the world of a model.");
    checkOptionNames("options", options, SWITCHES);
    for (const name of SWITCHES) {
      const { [name]: isOn = true } = options;
      this[name] = is.flag(`options.${name}`, isOn);
    }
    this.#world = world;
    this.#pen = new Pen(scene);
    const stopAsking = world.on("frame", () => this.#askForContacts());
    // This comes after all of `onBeforeRenderObservable`, where the world may be stepped.
    const drawing = scene.onBeforeActiveMeshesEvaluationObservable.add(() => this.#draw());
    const disposal = scene.onDisposeObservable.add(() => this.dispose());
    this.#subscriptions = [stopAsking, () => drawing.remove(true), () => disposal.remove(true)];
  }

  get isDisposed(): boolean {
    return this.#subscriptions.length === 0;
  }

  /** Stops drawing. Calling it again does nothing. */
  dispose(): void {
    for (const end of this.#subscriptions.splice(0)) end();
    this.#pen.dispose();
  }

  /**
   * Asks the solver for the contacts. A query that is asked here leaves in the frame's own batch, and so costs no trip
   * to the worker. There is only ever one on its way, however far behind the worker is.
   */
  #askForContacts(): void {
    if (!this.contacts || this.#isAsking) return;
    this.#isAsking = true;
    const take = (contacts: readonly Contact[]): void => {
      this.#contacts = contacts;
      this.#isAsking = false;
    };
    // It rejects only if the solver has ended, which is for the world to tell.
    this.#world.getContacts().then(take, () => take([]));
  }

  #draw(): void {
    if (this.#world.isDisposed) return this.dispose();
    const { bodies, joints } = this.#world;
    if (this.shapes) for (let i = 0; i < bodies.length; i++) this.#drawShapes(bodies[i]);
    if (this.joints) {
      for (let i = 0; i < bodies.length; i++) if ("modelJoints" in bodies[i]) this.#drawRig(bodies[i] as RigBody);
      for (let i = 0; i < joints.length; i++)
        if (!joints[i].isBroken) this.#drawJoint(joints[i].a, joints[i].b, this.#pivotsOf(joints[i]));
    }
    if (this.contacts) for (let i = 0; i < this.#contacts.length; i++) this.#drawContact(this.#contacts[i]);
    else if (this.#contacts.length > 0) this.#contacts = [];
    this.#pen.flush();
  }

  #drawShapes(body: Body): void {
    if (!body.showsInDebugView) return;
    const { shapes, type } = body;
    const color = this.sleep && type === "dynamic" && body.isAsleep ? COLORS.asleep : COLORS[type];
    readBodyPose(body);
    for (let i = 0; i < shapes.length; i++) {
      const { geometry, settings } = shapes[i];
      this.#pen.shape(geometry, onBody(settings), settings.isTrigger ? COLORS.trigger : color);
    }
  }

  #drawRig({ modelJoints }: RigBody): void {
    for (let i = 0; i < modelJoints.length; i++) this.#drawJoint(modelJoints[i].a, modelJoints[i].b, modelJoints[i]);
  }

  /** Draws a joint. The line between its two ends has a length only where the joint has slid or stretched. */
  #drawJoint(a: Body | null, b: Body, { anchorA, anchorB }: Omit<JointPivots, "settings">): void {
    if (!a?.showsInDebugView && !b.showsInDebugView) return;
    this.#drawJointEnd(a, anchorA, endA);
    this.#drawJointEnd(b, anchorB, endB);
    this.#pen.line(endA, endB, COLORS.joint);
  }

  #drawJointEnd(body: Body | null, { x, y, z }: Readonly<Vector>, end: Vector3): void {
    end.set(x, y, z);
    if (body) {
      body.readPose(centre, rotation);
      this.#pen.line(centre, end.applyRotationQuaternionInPlace(rotation).addInPlace(centre), COLORS.joint);
    }
    this.#pen.mark(end, COLORS.joint);
  }

  #drawContact({ a, b, points }: Contact): void {
    if (a.isRemoved || b.isRemoved || !(a.body.showsInDebugView || b.body.showsInDebugView)) return;
    for (let i = 0; i < points.length; i++) {
      this.#pen.mark(points[i].position, COLORS.contact);
      this.#pen.normal(points[i].position, points[i].normal, COLORS.contact);
    }
  }

  /**
   * Returns where a joint is on its bodies. Its own frames are the last step's, and would shake against poses between
   * steps.
   */
  #pivotsOf(joint: Joint): JointPivots {
    const known = this.#pivots.get(joint);
    if (known?.settings === joint.settings) return known;
    const { a, b, frameA, frameB, settings } = joint;
    const anchorA = a ? a.frame.pointFromWorld(frameA.position) : frameA.position;
    const pivots = { anchorA, anchorB: b.frame.pointFromWorld(frameB.position), settings };
    this.#pivots.set(joint, pivots);
    return pivots;
  }
}

function readBodyPose(body: Body): void {
  body.readPose(position, rotation);
  Matrix.ComposeToRef(UNSCALED, rotation, position, bodyPose);
}

/** Returns the pose in the world of something that is placed on the body last read. */
function onBody({ position: offset, rotation: turn }: Placement): Matrix {
  if (!offset && !turn) return bodyPose;
  position.set(offset?.x ?? 0, offset?.y ?? 0, offset?.z ?? 0);
  rotation.set(turn?.x ?? 0, turn?.y ?? 0, turn?.z ?? 0, turn?.w ?? 1).normalize();
  return Matrix.ComposeToRef(UNSCALED, rotation, position, shapePose).multiplyToRef(bodyPose, shapePose);
}
