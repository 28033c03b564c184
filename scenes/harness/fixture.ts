// Puts a model and a motion on any runtime, in Node or in a browser.
import type { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import type { IMmdModel } from "babylon-mmd/esm/Runtime/IMmdModel.js";
import type { IMmdRuntime } from "babylon-mmd/esm/Runtime/IMmdRuntime.js";
import type { IMmdModelCreationOptions } from "babylon-mmd/esm/Runtime/mmdRuntime.js";
import type { MmdRuntimeAnimationHandle } from "babylon-mmd/esm/Runtime/mmdRuntimeAnimationHandle.js";
import { type Headless, createHeadless, loadModel, loadMotion } from "./headless.js";
import { switchOldKeysOn, zeroNanRotations } from "./repairs.js";

/** A model of any runtime that can play a motion. */
export interface AnimatedModel extends IMmdModel {
  createRuntimeAnimation(animation: never): MmdRuntimeAnimationHandle;
  setRuntimeAnimation(handle: MmdRuntimeAnimationHandle): void;
}

/** Starts one kind of MMD runtime in a scene. */
export type RuntimeFactory<Model extends AnimatedModel = AnimatedModel> = (scene: Scene) => Promise<{
  readonly runtime: IMmdRuntime<Model>;
  /** Turns a motion into the form that this runtime plays fastest. */
  readonly prepare?: (motion: MmdAnimation) => unknown;
  /** Steps the scene's own physics engine, if the runtime leaves the bodies to it. */
  readonly stepScene?: (milliseconds: number) => void;
}>;

/** The files of a model and its motion, and how to create the model from them. */
export interface ModelFixture {
  readonly model: Uint8Array;
  /** The extension that selects the model's loader. The default is ".pmx". */
  readonly extension?: string;
  readonly motion?: Uint8Array;
  readonly options?: IMmdModelCreationOptions;
  /** Changes the mesh or its metadata before the model is created. */
  readonly arrange?: (mesh: Mesh) => void;
  /** Skips the repairs of repairs.ts, and leaves both files as they are. */
  readonly unrepaired?: boolean;
}

/** A model on a runtime in a headless scene, ready for its frames to be run. */
export interface Dancer<Model extends AnimatedModel = AnimatedModel> extends Headless {
  readonly runtime: IMmdRuntime<Model>;
  readonly model: Model;
  readonly mesh: Mesh;
  /** Runs one whole frame, without drawing. */
  readonly frame: () => void;
  /** A frame as an app pays for it: with the skinning matrices, which Babylon fills before it draws. */
  readonly drawnFrame: () => void;
  /** Adds another model to the runtime, which shares the first one's motion. */
  readonly addModel: (mesh: Mesh) => Model;
}

/** A fixture as babylon-mmd's loaders leave it, before any runtime has seen it. */
export interface LoadedFixture extends Headless {
  readonly mesh: Mesh;
  readonly motion: MmdAnimation | undefined;
  readonly options: ModelFixture["options"];
}

/** Loads a fixture into a scene of its own, starts a runtime there, and plays the motion. */
export async function startDancer<Model extends AnimatedModel>(
  createRuntime: RuntimeFactory<Model>,
  fixture: ModelFixture,
): Promise<Dancer<Model>> {
  return startLoadedDancer(createRuntime, await loadFixture(fixture));
}

export async function loadFixture(fixture: ModelFixture): Promise<LoadedFixture> {
  const { scene, clock } = createHeadless();
  const mesh = await loadMesh(scene, fixture);
  const motion =
    fixture.motion && (await loadMotion(scene, fixture.unrepaired ? fixture.motion : switchOldKeysOn(fixture.motion)));
  return { scene, clock, mesh, motion, options: fixture.options };
}

export async function loadMesh(scene: Scene, fixture: ModelFixture): Promise<Mesh> {
  const mesh = await loadModel(scene, fixture.model, fixture.extension);
  if (!fixture.unrepaired) zeroNanRotations(mesh);
  fixture.arrange?.(mesh);
  mesh.computeWorldMatrix(true);
  return mesh;
}

/**
 * Starts a runtime, creates the loaded model on it, and plays the motion.
 * @param onDone Called as each of those three ends.
 */
export async function startLoadedDancer<Model extends AnimatedModel>(
  createRuntime: RuntimeFactory<Model>,
  { scene, clock, mesh, motion, options }: LoadedFixture,
  onDone?: (part: "runtime" | "model" | "motion") => void,
): Promise<Dancer<Model>> {
  const { runtime, prepare = (motion) => motion, stepScene } = await createRuntime(scene);
  onDone?.("runtime");
  const skeletons: Skeleton[] = [];
  const create = (mesh: Mesh): Model => {
    skeletons.push((mesh.metadata as MmdModelMetadata).skeleton as Skeleton);
    return runtime.createMmdModel(mesh, { trimMetadata: false, ...options });
  };
  const model = create(mesh);
  onDone?.("model");
  const prepared = motion && prepare(motion);
  const bind = (model: Model): Model => {
    if (prepared) model.setRuntimeAnimation(model.createRuntimeAnimation(prepared as never));
    return model;
  };
  bind(model);
  if (motion) await runtime.playAnimation();
  onDone?.("motion");
  const frame = (): void => {
    runtime.beforePhysics(clock.deltaTime);
    stepScene?.(clock.deltaTime);
    runtime.afterPhysics();
  };
  const drawnFrame = (): void => {
    frame();
    for (let i = 0; i < skeletons.length; i++) skeletons[i].prepare(true);
  };
  return { scene, clock, runtime, model, mesh, frame, drawnFrame, addModel: (mesh) => bind(create(mesh)) };
}

/** Returns a drawn frame that starts the motion again whenever it has ended. */
export function looping({ runtime, drawnFrame }: Dancer): () => void {
  return () => {
    if (!runtime.isAnimationPlaying) {
      void runtime.seekAnimation(0, false);
      void runtime.playAnimation();
    }
    drawnFrame();
  };
}
