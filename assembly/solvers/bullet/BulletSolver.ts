import { BodySim } from "../../body/BodySim";
import { BodyQuad } from "../../body/BodyQuad";
import { BodySet } from "../../body/BodySet";
import { StepSettings } from "../../body/StepSettings";
import { BulletBroadPhase } from "./collision/BulletBroadPhase";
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
import { Drives } from "./Drives";
import { forceSharesOf, integrateVelocities, integratePositions, setTimeStep } from "./integrate";
import { SpringJointSolver } from "./SpringJointSolver";
import { SpringJoint } from "./SpringJoint";

/**
 * The sequential impulse solver that moves MMD rigs, by the equations of the version of Bullet that its profile
 * describes. It solves the spring joints of its bodies and the contacts among them. A step is `begin`, `solve` once for
 * each pass, `finish` and `endStep`.
 */
@unmanaged
export class BulletSolver {
  contacts: ContactSet;
  drives: Drives;
  /** Whether a body may have been given a `force` for the next step. */
  hasForces: bool;
  /** Whether the last step has set the dynamic bodies' `externalLoad`. */
  hasLoads: bool;
  private dynamicBodies: List<BodySim>;
  private kinematicBodies: List<BodySim>;
  /** The body that fills the unused lanes of the integrator. */
  private dummyBody: BodySim;
  private broadPhase: BulletBroadPhase;
  private batcher: Batcher;
  private jointSolver: SpringJointSolver;
  private contactSolver: ContactSolver;

  /** @param ground A kinematic body that never moves. */
  static create(batcher: Batcher, ground: BodySim): BulletSolver {
    const solver = Memory.allocate<BulletSolver>();
    solver.contacts = ContactSet.create();
    solver.drives = Drives.create();
    solver.dynamicBodies = newList<BodySim>();
    solver.kinematicBodies = newList<BodySim>();
    solver.dummyBody = BodySim.create();
    solver.broadPhase = BulletBroadPhase.create();
    solver.batcher = batcher;
    solver.jointSolver = SpringJointSolver.create();
    solver.contactSolver = ContactSolver.create(ground);
    return solver;
  }

  release(): void {
    this.contacts.release();
    this.drives.release();
    this.dynamicBodies.release();
    this.kinematicBodies.release();
    Memory.release(this.dummyBody);
    this.broadPhase.release();
    this.jointSolver.release();
    this.contactSolver.release();
    Memory.release(this);
  }

  /**
   * Rebuilds the solver's lists, after a change of the time step, of a body's motion, or of which objects there are.
   *
   * @param joints The world's spring joints by id. Free slots hold null.
   */
  rebuild(own: BodySet, joints: List<SpringJoint | null>, timeStep: f32): void {
    this.dynamicBodies.clear();
    this.kinematicBodies.clear();
    for (let i = 0; i < own.bodies.length; i++) {
      const body = own.bodies[i];
      setTimeStep(body, timeStep);
      (body.isDynamic ? this.dynamicBodies : this.kinematicBodies).push(body);
    }
    this.dynamicBodies.padToQuads(this.dummyBody);
    this.broadPhase.rebuild(own.colliders);
    this.jointSolver.rebuild(joints);
  }

  stopKinematicBodies(): void {
    for (let i = 0; i < this.kinematicBodies.length; i++) this.kinematicBodies[i].stop();
  }

  /** Finds the contacts, integrates the velocities, sets up the rows and solves the split impulses. */
  begin(forces: Forces, settings: StepSettings): void {
    const dynamic = this.dynamicBodies;
    findContacts(this.broadPhase, this.contacts, settings.profile.keepsSphereContacts);
    this.contactSolver.setPoints(this.contacts.points, this.batcher, settings);
    this.drives.begin(settings.timeStep);
    for (let i = 0; i < dynamic.length; i += 4) integrateVelocities(dynamic.quad<BodyQuad>(i), settings);
    this.hasLoads = forces.isActive || this.hasForces || !this.drives.isEmpty;
    if (this.hasLoads) this.addExternalForces(forces, settings);
    this.drives.finish(settings);
    this.jointSolver.prepare(settings);
    this.contactSolver.prepare(settings);
    this.contactSolver.solveSplitImpulse(settings.passes);
  }

  /** One pass over the joints and then the contacts. */
  solve(): void {
    this.jointSolver.solve();
    this.contactSolver.solve();
  }

  /** Saves the contacts' warm starts and integrates the positions. */
  finish(timeStep: f32): void {
    const dynamic = this.dynamicBodies;
    this.contactSolver.saveImpulses();
    for (let i = 0; i < dynamic.length; i += 4) integratePositions(dynamic.quad<BodyQuad>(i), timeStep);
  }

  /** Clears every body's `hasJumped`, and sets the `movedStamp` of those that have moved. */
  endStep(stamp: i32): void {
    for (let i = 0; i < this.dynamicBodies.length; i++) {
      this.dynamicBodies[i].hasJumped = false;
      this.dynamicBodies[i].movedStamp = stamp;
    }
    for (let i = 0; i < this.kinematicBodies.length; i++) {
      const body = this.kinematicBodies[i];
      if (body.isActive) body.movedStamp = stamp;
      body.hasJumped = false;
    }
  }

  /** @param bodies The solver's bodies as they are now. Its own lists may be those of the last step. */
  serialize(archive: Archive, bodies: List<BodySim>, colliders: List<Collider | null>): void {
    this.hasForces = archive.flag(this.hasForces);
    this.hasLoads = archive.flag(this.hasLoads);
    for (let i = 0; i < bodies.length && this.hasLoads; i++)
      if (bodies[i].isDynamic) bodies[i].externalLoad = archive.coordinates(bodies[i].externalLoad);
    this.contacts.serialize(archive, colliders);
  }

  private addExternalForces(forces: Forces, settings: StepSettings): void {
    const time = splat(settings.timeStep);
    this.hasForces = false;
    for (let i = 0; i < this.dynamicBodies.length; i++) {
      const body = this.dynamicBodies[i];
      const forced = body.responseTo(body.force);
      const shares = forceSharesOf(body, settings);
      // Drag must not see the fall that gravity has just added, or it would lighten a body that hangs still.
      const falling = body.state.velocity.linear;
      body.state.velocity.linear = falling - settings.gravity * time * shares.xxxx();
      const linear = (forced.linear + forces.accelerationOf(body, settings.timeStep)) * shares.xxxx();
      body.state.velocity.linear = falling;
      body.state.velocity += Velocity.of(linear * time, forced.angular * time * shares.yyyy());
      body.force = Velocity.rest();
      body.externalLoad = linear;
    }
  }
}
