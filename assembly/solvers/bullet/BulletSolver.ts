import { Body } from "../../body/Body";
import { BodyQuad } from "../../body/BodyQuad";
import { StepSettings } from "../../body/StepSettings";
import { BroadPhase } from "./collision/BroadPhase";
import { Collider } from "../../body/Collider";
import { ContactSet } from "./collision/ContactSet";
import { findContacts } from "./collision/findContacts";
import { Archive } from "../../protocol/Archive";
import { List, newList } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Batcher } from "../../body/Batcher";
import { Forces } from "../../body/Forces";
import { splat } from "../../math/floats";
import { Velocity } from "../../math/Transform";
import { ContactSolver } from "./ContactSolver";
import { accelerate, advance, setTimeStep } from "./integrate";
import { JointSolver } from "./JointSolver";
import { SpringJoint } from "./SpringJoint";

/** Steps the tuned bodies, with their spring joints and the contacts among them, by Bullet's equations. */
@unmanaged
export class BulletSolver {
  contacts: ContactSet;
  /** A body has been given a force for the next step. */
  hasLoads: bool;
  private dynamicBodies: List<Body>;
  private kinematicBodies: List<Body>;
  /** Fills the unused lanes of the integrator. */
  private idler: Body;
  private broadPhase: BroadPhase;
  private batcher: Batcher;
  private jointSolver: JointSolver;
  private contactSolver: ContactSolver;

  /** @param ground A kinematic body that never moves. */
  static create(batcher: Batcher, ground: Body): BulletSolver {
    const solver = Memory.allocate<BulletSolver>();
    solver.contacts = ContactSet.create();
    solver.dynamicBodies = newList<Body>();
    solver.kinematicBodies = newList<Body>();
    solver.idler = Body.create();
    solver.broadPhase = BroadPhase.create();
    solver.batcher = batcher;
    solver.jointSolver = JointSolver.create(ground);
    solver.contactSolver = ContactSolver.create(ground);
    return solver;
  }

  release(): void {
    this.contacts.release();
    this.dynamicBodies.release();
    this.kinematicBodies.release();
    Memory.release(this.idler);
    this.broadPhase.release();
    this.jointSolver.release();
    this.contactSolver.release();
    Memory.release(this);
  }

  /** Call it whenever something tuned has come, gone or changed kind. Free slots hold null. */
  track(
    bodies: List<Body | null>,
    colliders: List<Collider | null>,
    joints: List<SpringJoint | null>,
    timeStep: f32,
  ): void {
    this.dynamicBodies.clear();
    this.kinematicBodies.clear();
    for (let id = 0; id < bodies.length; id++) {
      const body = bodies[id];
      if (!body || !body.def.isBulletBody) continue;
      setTimeStep(body, timeStep);
      (body.isDynamic ? this.dynamicBodies : this.kinematicBodies).push(body);
    }
    this.dynamicBodies.padToQuads(this.idler);
    this.broadPhase.track(colliders);
    this.jointSolver.track(joints, this.batcher);
  }

  stopKinematicBodies(): void {
    for (let i = 0; i < this.kinematicBodies.length; i++) this.kinematicBodies[i].stop();
  }

  /** Finds the contacts, applies the forces and sets up the rows. */
  begin(forces: Forces, settings: StepSettings): void {
    const dynamic = this.dynamicBodies;
    findContacts(this.broadPhase, this.contacts);
    this.contactSolver.track(this.contacts.points, this.batcher);
    for (let i = 0; i < dynamic.length; i += 4) accelerate(dynamic.quad<BodyQuad>(i), settings);
    if (forces.isActive || this.hasLoads) this.addOuterForces(forces, settings);
    this.jointSolver.prepare(settings);
    this.contactSolver.prepare(settings);
    this.contactSolver.pushApart(settings.iterations);
  }

  solve(): void {
    this.jointSolver.solve();
    this.contactSolver.solve();
  }

  finish(timeStep: f32): void {
    const dynamic = this.dynamicBodies;
    this.contactSolver.saveImpulses();
    for (let i = 0; i < dynamic.length; i += 4) advance(dynamic.quad<BodyQuad>(i), timeStep);
  }

  /** Ends the step for the bodies: none has jumped since. */
  markBodies(round: i32): void {
    for (let i = 0; i < this.dynamicBodies.length; i++) {
      this.dynamicBodies[i].hasJumped = false;
      this.dynamicBodies[i].lastRound = round;
    }
    for (let i = 0; i < this.kinematicBodies.length; i++) {
      const body = this.kinematicBodies[i];
      if (body.isStirring) body.lastRound = round;
      body.hasJumped = false;
    }
  }

  serialize(archive: Archive, colliders: List<Collider | null>): void {
    this.hasLoads = archive.flag(this.hasLoads);
    this.contacts.serialize(archive, colliders);
  }

  private addOuterForces(forces: Forces, settings: StepSettings): void {
    const time = splat(settings.timeStep);
    this.hasLoads = false;
    for (let i = 0; i < this.dynamicBodies.length; i++) {
      const body = this.dynamicBodies[i];
      const loaded = body.answerTo(body.load);
      // Drag must not see the fall that gravity has just added, or it would lighten a body that hangs still.
      const falling = body.state.velocity.linear;
      body.state.velocity.linear = falling - settings.gravity * time;
      const linear = loaded.linear + forces.accelerationOf(body, settings.timeStep);
      body.state.velocity.linear = falling;
      body.state.velocity += Velocity.of(linear * time, loaded.angular * time);
      body.load = Velocity.rest();
    }
  }
}
