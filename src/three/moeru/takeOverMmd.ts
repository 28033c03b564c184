// @moeru/three-mmd's `MMD` solves IK and appends in its `update`, on the bones themselves, and then calls a physics
// service. Here the runtime takes the place of all three, so that an app's loop stays as it is.
import type { Object3D, Vector3 } from "three";
import type { PhysicsSettings } from "../../core/PhysicsSettings.js";
import type { MmdWorkerModel } from "../model/MmdWorkerModel.js";
import { drawBodies } from "./drawBodies.js";

interface PhysicsService {
  readonly affectsIK: boolean;
  update(seconds: number): void;
  reset(): void;
  setGravity(gravity: Vector3): void;
  createHelper(): Object3D;
  dispose(): void;
}

interface UpdateOptions {
  readonly ik?: boolean;
  readonly physics?: boolean;
}

export interface MoeruMmd {
  physics?: PhysicsService;
  readonly ikSolver: { update(): void; isEnabled(bone: number): boolean };
  readonly grantSolver: { update(): void };
  /** Puts back the bones that the last `update` began from. */
  beforeUpdate(): void;
  update(seconds: number, options?: UpdateOptions): void;
}

interface ModelOwner {
  readonly physics: PhysicsSettings;
  destroyMmdModel(model: MmdWorkerModel): void;
}

/** Whether a model's source is an `MMD` with its solvers, and not only a mesh and its file. */
export function isMoeruMmd(source: object): source is MoeruMmd {
  const { ikSolver, grantSolver, beforeUpdate } = source as Partial<Record<keyof MoeruMmd, unknown>>;
  return !!ikSolver && !!grantSolver && !!beforeUpdate;
}

export function checkFree(mmd: MoeruMmd): void {
  if (mmd.physics)
    throw new Error("This MMD has physics already. Load it without a physics plug-in, or destroy its model first.");
}

/**
 * Returns the function that undoes it.
 *
 * @param runFrame Is called by the `MMD`'s `update`.
 */
export function takeOverMmd(
  mmd: MoeruMmd,
  model: MmdWorkerModel,
  runtime: ModelOwner,
  runFrame: (seconds: number) => void,
): () => void {
  const followSwitches = switchFollower(mmd, model);
  const update = (seconds: number, options?: UpdateOptions): void => {
    followSwitches(options);
    runFrame(seconds);
  };
  const skip = (): void => undefined;
  mmd.beforeUpdate();
  const undoings = [
    shadow(mmd, "update", update),
    shadow(mmd, "beforeUpdate", skip),
    // `applyVPD` calls these two itself.
    shadow(mmd.ikSolver, "update", skip),
    shadow(mmd.grantSolver, "update", skip),
  ];
  mmd.physics = {
    affectsIK: true,
    update: runFrame,
    reset: () => model.initializePhysics(),
    setGravity: (gravity) => runtime.physics.setGravity(gravity),
    createHelper: () => drawBodies(model.bodies),
    dispose: () => runtime.destroyMmdModel(model),
  };
  return () => {
    for (const undo of undoings) undo();
    mmd.physics = undefined;
  };
}

/** Hides a method behind another, and returns the function that undoes it. */
function shadow<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  method: Owner[Name],
): () => void {
  const own = Object.hasOwn(owner, name) ? owner[name] : undefined;
  owner[name] = method;
  return () => (own ? (owner[name] = own) : delete owner[name]);
}

/** Returns a function that passes on each change of the `MMD`'s switches. Between changes, the model's own count. */
function switchFollower({ ikSolver }: MoeruMmd, model: MmdWorkerModel): (options?: UpdateOptions) => void {
  const goals = model.core.skeleton.def.bones.flatMap(({ ik }, bone) => (ik ? [bone] : []));
  const solvesIk = goals.map(() => true);
  let simulates = true;
  return (options) => {
    for (let i = 0; i < goals.length; i++) {
      const isOn = options?.ik !== false && ikSolver.isEnabled(goals[i]);
      if (isOn !== solvesIk[i]) model.ikSolverStates[i] = Number((solvesIk[i] = isOn));
    }
    const isOn = options?.physics !== false;
    if (isOn !== simulates) model.rigidBodyStates.fill(Number((simulates = isOn)));
  };
}
