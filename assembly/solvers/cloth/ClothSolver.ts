import { List, newList } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { BodySim } from "../../body/BodySim";
import { Collider } from "../../body/Collider";
import { StepSettings } from "../../body/StepSettings";
import { zero } from "../../math/floats";
import { Vec3 } from "../../math/vec3";
import { ClothPreRoll, WearerDef } from "../../protocol/clothRecords";
import { ClothSim } from "./ClothSim";
import { GarmentCollision, mayMeet } from "./world/GarmentCollision";
import { SUBSTEPS_PER_SEARCH } from "./world/tolerances";
import { WornSheet } from "./world/WornSheet";

/** Steps the cloths of a world. Garments that may touch each other take their substeps together, and others alone. */
@unmanaged
export class ClothSolver {
  /** The world's lists, by id. */
  private cloths: List<ClothSim | null>;
  private colliders: List<Collider | null>;
  private bodies: List<BodySim>;
  private settings: StepSettings;
  private collision: GarmentCollision;
  /** For each body id, 1 if a garment stands in for the body. */
  private replaced: List<i32>;
  /** Scratch: the cloths that are garments, those of them that step together, and the sheets of the latter. */
  private garments: List<ClothSim>;
  private group: List<ClothSim>;
  private sheets: List<WornSheet>;

  static create(
    cloths: List<ClothSim | null>,
    colliders: List<Collider | null>,
    bodies: List<BodySim>,
    settings: StepSettings,
  ): ClothSolver {
    const solver = Memory.allocate<ClothSolver>();
    solver.cloths = cloths;
    solver.colliders = colliders;
    solver.bodies = bodies;
    solver.settings = settings;
    solver.collision = GarmentCollision.create();
    solver.replaced = newList<i32>();
    solver.garments = newList<ClothSim>();
    solver.group = newList<ClothSim>();
    solver.sheets = newList<WornSheet>();
    return solver;
  }

  release(): void {
    this.collision.release();
    this.replaced.release();
    this.garments.release();
    this.group.release();
    this.sheets.release();
    Memory.release(this);
  }

  /** Makes a cloth a garment, which meets the rest of its world. Call it at most once for a cloth. */
  wear(cloth: ClothSim, def: WearerDef): void {
    cloth.wear(def);
    for (let id = 0; id < this.cloths.length; id++) {
      const other = this.cloths[id];
      if (other && other != cloth && other.sheet)
        this.collision.introduce(cloth.sheet!, other.sheet!, this.settings.meter);
    }
    this.findReplaced();
  }

  remove(id: i32): void {
    const cloth = this.cloths[id]!;
    if (cloth.sheet) this.collision.forget(cloth.sheet!);
    cloth.release();
    this.cloths[id] = null;
    this.findReplaced();
  }

  /**
   * Brings every cloth up to the moment at which the bodies have their present poses.
   *
   * @returns Whether any body has been given a force.
   */
  step(air: Vec3): bool {
    const garments = this.garments;
    garments.clear();
    for (let id = 0; id < this.cloths.length; id++) {
      const cloth = this.cloths[id];
      if (!cloth) continue;
      if (cloth.sheet) {
        cloth.findBodies(this.colliders, this.replaced, this.settings);
        garments.push(cloth);
      } else this.stepAlone(cloth, air);
    }
    return this.stepGarments(air);
  }

  /**
   * Lets garments fall into place on their wearer, who stands still. No time passes for the rest of the world: bodies bear
   * the cloth and feel nothing, and the fall ends as soon as it comes near another garment.
   */
  preRoll(list: ClothPreRoll): void {
    const garments = this.garments;
    const kept = max<f32>(0, 1 - list.damping * this.settings.timeStep);
    garments.clear();
    const pushers = newList<WornSheet>();
    for (let i = 0; i < list.count; i++) {
      const sheet = this.cloths[list.cloth(i)]!.sheet!;
      garments.push(this.cloths[list.cloth(i)]!);
      if (sheet.pushesBodies) pushers.push(sheet);
      sheet.pushesBodies = false;
    }
    for (let step = 0; step < list.steps && this.areGarmentsAlone(list); step++) {
      this.stepGarments(zero());
      for (let i = 0; i < garments.length; i++) garments[i].scaleVelocities(kept);
    }
    for (let i = 0; i < garments.length; i++) garments[i].scaleVelocities(0);
    for (let i = 0; i < pushers.length; i++) pushers[i].pushesBodies = true;
    pushers.release();
  }

  /** Finds the bounds of all garments, and says whether no other is near any of a list, which `garments` must hold. */
  private areGarmentsAlone(list: ClothPreRoll): bool {
    for (let i = 0; i < this.garments.length; i++)
      this.garments[i].findBodies(this.colliders, this.replaced, this.settings);
    for (let id = 0; id < this.cloths.length; id++) {
      const other = this.cloths[id];
      if (!other || !other.sheet || list.has(id)) continue;
      other.findBodies(this.colliders, this.replaced, this.settings);
      if (this.hasNeighbour(other)) return false;
    }
    return true;
  }

  private stepGarments(air: Vec3): bool {
    const garments = this.garments;
    let hasPushed = false;
    this.group.clear();
    for (let i = 0; i < garments.length; i++) {
      if (this.hasNeighbour(garments[i])) this.group.push(garments[i]);
      else if (this.stepAlone(garments[i], air)) hasPushed = true;
    }
    return (this.group.length > 0 && this.stepGroup(air)) || hasPushed;
  }

  private findReplaced(): void {
    this.replaced.clear();
    for (let id = 0; id < this.cloths.length; id++) {
      const cloth = this.cloths[id];
      if (!cloth || !cloth.sheet) continue;
      const bodies = cloth.sheet!.replacedBodies;
      for (let i = 0; i < bodies.length; i++) this.replaced.put(bodies[i], 1);
    }
  }

  private hasNeighbour(cloth: ClothSim): bool {
    for (let i = 0; i < this.garments.length; i++) {
      const other = this.garments[i];
      if (other != cloth && (mayMeet(cloth.sheet!, other.sheet!) || mayMeet(other.sheet!, cloth.sheet!))) return true;
    }
    return false;
  }

  private stepAlone(cloth: ClothSim, air: Vec3): bool {
    cloth.beginStep(this.settings, cloth.settings.substeps, air, false);
    for (let done = 0; done < cloth.settings.substeps; done++) {
      cloth.beginSubstep(done, this.settings);
      cloth.finishSubstep(done, this.settings, this.bodies);
    }
    return cloth.finishStep(this.settings, this.bodies);
  }

  /** All of the group take as many substeps as the one that asks for the most. */
  private stepGroup(air: Vec3): bool {
    const group = this.group;
    const settings = this.settings;
    let substeps = 1;
    this.sheets.clear();
    for (let i = 0; i < group.length; i++) {
      substeps = max(substeps, group[i].settings.substeps);
      this.sheets.push(group[i].sheet!);
    }
    for (let i = 0; i < group.length; i++) group[i].beginStep(settings, substeps, air, true);
    for (let done = 0; done < substeps; done++) {
      for (let i = 0; i < group.length; i++) group[i].beginSubstep(done, settings);
      if (done % SUBSTEPS_PER_SEARCH == 0)
        this.collision.findContacts(this.sheets, <f32>min(SUBSTEPS_PER_SEARCH, substeps - done), settings.meter);
      this.collision.solve(settings.timeStep / <f32>substeps, settings.meter);
      for (let i = 0; i < group.length; i++) group[i].finishSubstep(done, settings, this.bodies);
    }
    let hasPushed = false;
    for (let i = 0; i < group.length; i++) if (group[i].finishStep(settings, this.bodies)) hasPushed = true;
    return hasPushed;
  }
}
