import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import "babylon-mmd/esm/Runtime/Animation/mmdRuntimeCameraAnimation.js";
import type { IMmdRuntime } from "babylon-mmd/esm/Runtime/IMmdRuntime.js";
import { MmdCamera } from "babylon-mmd/esm/Runtime/mmdCamera.js";

/** Takes the view over from the free camera while a camera's motion plays. */
export class MotionCamera {
  readonly #free: Camera;
  #playing: { runtime: IMmdRuntime; camera: MmdCamera } | undefined;

  constructor(free: Camera) {
    this.#free = free;
  }

  play(runtime: IMmdRuntime, motion: MmdAnimation): void {
    const scene = this.#free.getScene();
    const camera = new MmdCamera("motion camera", undefined, scene);
    this.#playing = { runtime, camera };
    camera.maxZ = this.#free.maxZ;
    camera.setRuntimeAnimation(camera.createRuntimeAnimation(motion));
    runtime.addAnimatable(camera);
    this.#free.detachControl();
    scene.activeCamera = camera;
  }

  stop(): void {
    if (!this.#playing) return;
    const { runtime, camera } = this.#playing;
    this.#playing = undefined;
    this.#free.getScene().activeCamera = this.#free;
    this.#free.attachControl();
    runtime.removeAnimatable(camera);
    camera.dispose();
  }
}
