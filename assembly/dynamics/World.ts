import { Body, BodyDef } from "../bodies/Body";
import { BodyQuad } from "../bodies/BodyQuad";
import { Cloth } from "../cloth/Cloth";
import { BroadPhase } from "../collision/BroadPhase";
import { Collider, ColliderDef } from "../collision/Collider";
import { ContactSet } from "../collision/ContactSet";
import { findContacts } from "../collision/findContacts";
import { List, newList } from "../core/Buffer";
import { Memory } from "../core/memory";
import { Batcher } from "./Batcher";
import { ContactSolver } from "./ContactSolver";
import { accelerate, advance } from "./integrate";
import { Joint, JointDef } from "./Joint";
import { JointSolver } from "./JointSolver";
import { StepSettings } from "./StepSettings";

/**
 * Bodies, colliders, joints and cloths, which may come and go between any two steps. The client chooses their ids, which
 * index the lists here, and removes a body's colliders and joints before the body.
 */
@unmanaged
export class World {
  settings: StepSettings;
  /** The time, on the client's clock, at which the dynamic bodies have their present poses. */
  time: f64;
  bodies: List<Body | null>;
  cloths: List<Cloth | null>;
  private colliders: List<Collider | null>;
  private joints: List<Joint | null>;

  /** Something came, went or changed kind, so the lists below are out of date. */
  private isStale: bool;
  private dynamicBodies: List<Body>;
  private kinematicBodies: List<Body>;
  /** Fill the unused lanes of constraints and of the integrator. Only the second one moves. */
  private placeholder: Body;
  private idler: Body;

  private broadPhase: BroadPhase;
  private contacts: ContactSet;
  private batcher: Batcher;
  private jointSolver: JointSolver;
  private contactSolver: ContactSolver;

  static create(): World {
    const world = Memory.allocate<World>();
    world.bodies = newList<Body | null>();
    world.cloths = newList<Cloth | null>();
    world.colliders = newList<Collider | null>();
    world.joints = newList<Joint | null>();
    world.dynamicBodies = newList<Body>();
    world.kinematicBodies = newList<Body>();
    world.placeholder = Body.placeholder();
    world.idler = Body.placeholder();
    world.broadPhase = BroadPhase.create();
    world.contacts = ContactSet.create();
    world.batcher = Batcher.create();
    world.jointSolver = JointSolver.create(world.placeholder);
    world.contactSolver = ContactSolver.create(world.placeholder);
    return world;
  }

  release(): void {
    for (let id = 0; id < this.cloths.length; id++) if (this.cloths[id]) this.cloth(id).release();
    this.cloths.release();
    releaseAll(this.bodies);
    releaseAll(this.colliders);
    releaseAll(this.joints);
    this.dynamicBodies.release();
    this.kinematicBodies.release();
    Memory.release(this.placeholder);
    Memory.release(this.idler);
    this.broadPhase.release();
    this.contacts.release();
    this.batcher.release();
    this.jointSolver.release();
    this.contactSolver.release();
    Memory.release(this);
  }

  @inline body(id: i32): Body {
    return changetype<Body>(this.bodies[id]);
  }

  @inline cloth(id: i32): Cloth {
    return changetype<Cloth>(this.cloths[id]);
  }

  /** The bodies, for a reader that uses only ids that it knows to be taken. */
  @inline get liveBodies(): List<Body> {
    return changetype<List<Body>>(this.bodies);
  }

  configure(settings: StepSettings): void {
    if (settings.timeStep != this.settings.timeStep) this.isStale = true;
    this.settings = settings;
  }

  addBody(id: i32, def: BodyDef): void {
    this.replace(this.bodies, id, Body.create(def));
  }

  addCollider(id: i32, body: i32, def: ColliderDef): void {
    this.replace(this.colliders, id, Collider.create(id, this.body(body), def));
    // The id may have been another collider's, whose contacts this one must not inherit.
    this.body(body).hasJumped = true;
  }

  addJoint(id: i32, bodyA: i32, bodyB: i32, def: JointDef): void {
    this.replace(this.joints, id, Joint.create(this.body(bodyA), this.body(bodyB), def));
  }

  removeBody(id: i32): void {
    this.replace(this.bodies, id, null);
  }

  removeCollider(id: i32): void {
    this.replace(this.colliders, id, null);
  }

  removeJoint(id: i32): void {
    this.replace(this.joints, id, null);
  }

  setDynamic(id: i32, dynamic: bool): void {
    this.body(id).setDynamic(dynamic);
    this.isStale = true;
  }

  /** Stops the kinematic bodies. Those that move in the coming step are given their targets after this. */
  beginStep(): void {
    if (this.isStale) this.refresh();
    for (let i = 0; i < this.kinematicBodies.length; i++) this.kinematicBodies[i].stop();
    this.placeholder.stop();
  }

  step(): void {
    const settings = this.settings;
    const dynamic = this.dynamicBodies;

    // Now, and only now, kinematic and dynamic bodies are at the same moment. Cloth follows them and pushes on none.
    for (let id = 0; id < this.cloths.length; id++) {
      if (this.cloths[id]) this.cloth(id).step(settings.timeStep, settings.gravity, this.liveBodies);
    }

    findContacts(this.broadPhase, this.contacts);
    this.contactSolver.track(this.contacts.points, this.batcher);
    for (let i = 0; i < dynamic.length; i += 4) accelerate(dynamic.quad<BodyQuad>(i), settings);

    this.jointSolver.prepare(settings);
    this.contactSolver.prepare(settings);
    this.contactSolver.pushApart(settings.iterations);
    for (let pass = 0; pass < settings.iterations; pass++) {
      this.jointSolver.solve();
      this.contactSolver.solve();
    }
    this.contactSolver.saveImpulses();

    for (let i = 0; i < dynamic.length; i += 4) advance(dynamic.quad<BodyQuad>(i), settings.timeStep);
    for (let i = 0; i < dynamic.length; i++) dynamic[i].hasJumped = false;
    for (let i = 0; i < this.kinematicBodies.length; i++) this.kinematicBodies[i].hasJumped = false;
  }

  private replace<T>(slots: List<T>, id: i32, item: T): void {
    if (id < slots.length) Memory.release(slots[id]);
    slots.put(id, item);
    this.isStale = true;
  }

  private refresh(): void {
    this.isStale = false;
    this.dynamicBodies.clear();
    this.kinematicBodies.clear();
    for (let id = 0; id < this.bodies.length; id++) {
      const body = this.bodies[id];
      if (!body) continue;
      body.setTimeStep(this.settings.timeStep);
      (body.isDynamic ? this.dynamicBodies : this.kinematicBodies).push(body);
    }
    this.dynamicBodies.padToQuads(this.idler);
    this.broadPhase.track(this.colliders);
    this.jointSolver.track(this.joints, this.batcher);
  }
}

function releaseAll<T>(slots: List<T>): void {
  for (let i = 0; i < slots.length; i++) Memory.release(slots[i]);
  slots.release();
}
