import { CreatePickingRay, type Ray } from "@babylonjs/core/Culling/ray.js";
import { PointerEventTypes, type PointerInfoPre } from "@babylonjs/core/Events/pointerEvents.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Grip } from "yuremono";
import { toggle } from "../controls/inputs.js";
import type { Feature } from "./Feature.js";

/** Strands are thin and they move, so one that is this near the pointer (CSS pixels) counts as under it. */
const REACH = 16;

export const grab: Feature<boolean> = {
  name: "Grab",
  description: "Drag hair or cloth",
  control: toggle("Grab", true),
  attach({ runtime, models, stage: { scene } }) {
    let isOn = false;
    /** The pointer that is down, unless it has missed. The solver's answer comes a moment after the press. */
    let press: { readonly id: number; ray: Ray; grip?: Grip } | undefined;
    const pointerRay = (aside = 0): Ray =>
      CreatePickingRay(scene, scene.pointerX + aside, scene.pointerY, null, scene.activeCamera);
    const release = (): void => {
      press?.grip?.release();
      press = undefined;
    };
    const lead = (): void => press?.grip?.moveTo(along(press.ray, press.grip.distance));
    const reach = async (id: number): Promise<void> => {
      const ray = pointerRay();
      const own = (press = { id, ray });
      const distance = Vector3.Distance(ray.origin, models[0]?.mesh.absolutePosition ?? ray.origin);
      const radius = Vector3.Distance(along(ray, distance), along(pointerRay(REACH), distance));
      const grip = await runtime.grab(ray.origin, ray.direction, { radius }).catch(() => null);
      if (press !== own) return grip?.release();
      press = grip ? { ...own, grip } : undefined;
      lead();
    };
    const follow = (info: PointerInfoPre): void => {
      const { pointerId, button, isPrimary } = info.event as PointerEvent;
      if (info.type === PointerEventTypes.POINTERDOWN) {
        // A second finger is the start of a pinch.
        release();
        if (isOn && button === 0 && isPrimary) void reach(pointerId);
      } else if (press?.id !== pointerId) return;
      else if (info.type === PointerEventTypes.POINTERUP) release();
      else if (info.type === PointerEventTypes.POINTERMOVE) {
        press.ray = pointerRay();
        lead();
        // The camera listens there.
        info.skipOnPointerObservable = true;
      }
    };
    const listener = scene.onPrePointerObservable.add(follow);
    return {
      set: (enabled) => void (isOn = enabled),
      dispose() {
        listener.remove();
        release();
      },
    };
  },
};

function along({ origin, direction }: Ray, distance: number): Vector3 {
  return origin.add(direction.scale(distance));
}
