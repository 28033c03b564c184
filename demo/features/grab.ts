import { CreatePickingRay, type Ray } from "@babylonjs/core/Culling/ray.js";
import { PointerEventTypes, type PointerInfoPre } from "@babylonjs/core/Events/pointerEvents.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { MmdWorkerModel } from "yuremono";
import type { Garment, GarmentHit } from "yuremono/cloth";
import type { RayHit } from "yuremono/physics";
import { toggle } from "../controls/inputs.js";
import type { Feature } from "./Feature.js";

/** Strands are thin and they move, so rays go through these points (CSS pixels) about the pointer, in this order. */
const AIMS = [0, 8, 16].flatMap((radius) =>
  Array.from({ length: radius || 1 }, (_, i) => (2 * Math.PI * i) / (radius || 1)).map((angle) => ({
    x: radius * Math.cos(angle),
    y: radius * Math.sin(angle),
  })),
);

/** Bangs often lie within the head's shape. What is deeper (units) than this behind the first hit is out of reach. */
const DEEPEST = 1.5;

/** The bodies that used to swing a garment are still there, and stand out from it by up to this much (units). */
const HIDDEN_DEPTH = 0.7;

/** The spring's rate (rad/s) with the held body alone on it. */
const SPRING_RATE = 40;

/** The spring is drawn out no farther (units) than this, so that a long drag cannot tear the hair off. */
const LONGEST_PULL = 2;

export const grab: Feature<boolean> = {
  name: "Grab",
  description: "Drag hair or cloth",
  control: toggle("Grab", true),
  attach({ models, garments, stage: { scene } }) {
    let isOn = false;
    /** The pointer that is down, unless it has missed. The solver's answer comes a moment after the press. */
    let press: { readonly id: number; readonly at: { x: number; y: number }; letGo?: () => void } | undefined;
    const release = (): void => {
      press?.letGo?.();
      press = undefined;
    };
    const reach = async (id: number): Promise<void> => {
      const own = (press = { id, at: { x: scene.pointerX, y: scene.pointerY } });
      const rays = AIMS.map(({ x, y }) => rayThrough(scene, own.at.x + x, own.at.y + y));
      const hit = await findSwinging(models, rays).catch(() => undefined);
      if (press !== own) return;
      const pointerRay = (): Ray => rayThrough(scene, own.at.x, own.at.y);
      const cloth = findCloth(garments, rays[0]);
      if (cloth && !(hit && hit.distance < cloth.distance - HIDDEN_DEPTH))
        press = { ...own, letGo: holdCloth(scene, cloth, pointerRay) };
      else press = hit && { ...own, letGo: hold(hit, pointerRay) };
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
        Object.assign(press.at, { x: scene.pointerX, y: scene.pointerY });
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

function rayThrough(scene: Scene, x: number, y: number): Ray {
  return CreatePickingRay(scene, x, y, null, scene.activeCamera);
}

/** The nearest of the dancers' swinging bodies on the first ray that has one. */
async function findSwinging(models: readonly MmdWorkerModel[], rays: readonly Ray[]): Promise<RayHit | undefined> {
  const cast = async ({ origin, direction }: Ray): Promise<RayHit | undefined> => {
    const lists = await Promise.all(models.map(({ world }) => world.castRayAll(origin, direction)));
    const hits = lists.flat().sort((a, b) => a.distance - b.distance);
    return hits.find(
      ({ body, distance }) => !body.isRemoved && body.type === "dynamic" && distance < hits[0].distance + DEEPEST,
    );
  };
  return (await Promise.all(rays.map(cast))).find((hit) => hit);
}

interface ClothHit extends GarmentHit {
  readonly garment: Garment;
}

/** The nearest cloth on a ray, of the garments that have not faded out. */
function findCloth(garments: Iterable<Garment>, { origin, direction }: Ray): ClothHit | undefined {
  const hits = [...garments].flatMap((garment) => {
    const hit = garment.weight > 0 && garment.castRay(origin, direction);
    return hit ? [{ ...hit, garment }] : [];
  });
  return hits.sort((a, b) => a.distance - b.distance).at(0);
}

/**
 * Keeps the cloth that was hit on the pointer's ray.
 *
 * @returns The function that lets go.
 */
function holdCloth(scene: Scene, { garment, position, distance }: ClothHit, pointerRay: () => Ray): () => void {
  const grip = garment.grab(position);
  const listener = scene.onAfterRenderObservable.add(() => {
    const { origin, direction } = pointerRay();
    grip.moveTo(origin.add(direction.scale(distance)));
  });
  return () => {
    listener.remove();
    grip.release();
  };
}

/**
 * Ties the point that was hit, by a spring, to a kinematic hand that keeps to the pointer's ray.
 *
 * @returns The function that lets go.
 */
function hold({ body, position, distance }: RayHit, pointerRay: () => Ray): () => void {
  const { world, mass } = body;
  const hand = world.addActor({ name: "hand", type: "kinematic", position });
  const slide = { spring: { stiffness: mass * SPRING_RATE ** 2, damping: mass * SPRING_RATE } };
  const turns = { twist: "free", swingY: "free", swingZ: "free" } as const;
  const joint = world.addJoint({
    kind: "sixDof",
    a: hand,
    b: body,
    anchor: position,
    x: slide,
    y: slide,
    z: slide,
    ...turns,
  });
  const stop = world.on("frame", () => {
    if (joint.isRemoved) return;
    const { origin, direction } = pointerRay();
    const { x, y, z } = joint.frameB.position;
    const pull = origin.add(direction.scale(distance)).subtractFromFloats(x, y, z);
    hand.moveTo(pull.scale(Math.min(1, LONGEST_PULL / pull.length())).add(new Vector3(x, y, z)));
  });
  return () => {
    stop();
    hand.remove();
  };
}
