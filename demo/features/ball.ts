import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { bindNode } from "yuremono";
import type { Actor, Body } from "yuremono/physics";
import { button } from "../controls/inputs.js";
import { MODEL_RENDERING_GROUP, type Stage } from "../stage/createStage.js";
import type { Feature } from "./Feature.js";

/** One more takes the place of the oldest. */
const MAX_BALLS = 8;
const RADIUS = 1;
const COLORS = ["#ff6b9d", "#ffc43d", "#4dc9f6", "#7bdc8b", "#a78bfa"];

/** A ball starts this far (units) from its target, on the camera's side, and takes this long (s) to get there. */
const FLIGHT = { distance: 24, time: 0.45 };

/** Models differ a thousandfold in their masses, so a ball weighs this many of the body that it is thrown at. */
const WEIGHT = 3;
/** An actor may weigh no more, though the bodies of a model may. */
const MAX_MASS = 1e15;

/** Whatever groups a model's bodies collide with, a ball is in one of them. */
const ALL_MMD_GROUPS = 0xffff;

/** With no floor, a ball is gone once it has fallen to here. */
const LOWEST = -60;

export const ball: Feature<void> = {
  name: "Ball",
  description: "At each dancer in turn",
  control: button("Throw"),
  attach({ models, runtime, stage }) {
    const balls = new Map<Actor, Mesh>();
    let throws = 0;
    const remove = (actor: Actor): void => {
      balls.get(actor)?.dispose(false, true);
      balls.delete(actor);
      actor.remove();
    };
    const removeIfFallen = (mesh: Mesh, actor: Actor): void => void (mesh.position.y < LOWEST && remove(actor));
    const watch = stage.scene.onAfterRenderObservable.add(() => balls.forEach(removeIfFallen));

    return {
      set() {
        // Each dancer has a world of her own, so a ball passes through the others.
        const { bodies } = models[throws % models.length];
        const swinging = bodies.filter(({ type }) => type === "dynamic");
        const targets = swinging.length > 0 ? swinging : bodies;
        if (targets.length === 0) throw new Error("This model has no bodies to hit");
        if (balls.size === MAX_BALLS) remove([...balls.keys()][0]);
        const target = targets[Math.floor(Math.random() * targets.length)];
        const actor = throwAt(target, stage.scene.activeCamera!.globalPosition, runtime.physics.getGravity());
        const mesh = createMesh(stage, COLORS[throws++ % COLORS.length]);
        bindNode(actor, mesh);
        balls.set(actor, mesh);
      },
      dispose() {
        watch.remove();
        for (const actor of balls.keys()) remove(actor);
      },
    };
  },
};

function throwAt(target: Body, eye: Vector3, gravity: Vector3): Actor {
  const { x, y, z } = target.position;
  const back = eye.subtractFromFloats(x, y, z).normalize().scale(FLIGHT.distance);
  const position = Vector3.Maximize(back.add(new Vector3(x, y, z)), new Vector3(-Infinity, RADIUS, -Infinity));
  const straight = new Vector3(x, y, z).subtract(position).scale(1 / FLIGHT.time);
  return target.world.addActor({
    name: "ball",
    position,
    linearVelocity: straight.subtract(gravity.scale(FLIGHT.time / 2)),
    mass: Math.min(WEIGHT * (target.mass || 1), MAX_MASS),
    // These keep it from rolling out of sight.
    linearDamping: 0.1,
    angularDamping: 8,
    windResponse: 0.05,
    shapes: [
      {
        kind: "sphere",
        radius: RADIUS,
        groups: ALL_MMD_GROUPS,
        material: { restitution: 0.3, restitutionCombine: "max" },
      },
    ],
  });
}

function createMesh({ scene, shadows }: Stage, color: string): Mesh {
  const material = new StandardMaterial("ball", scene);
  material.diffuseColor = Color3.FromHexString(color).scale(0.45);
  material.emissiveColor = Color3.FromHexString(color).scale(0.65);
  material.specularColor = new Color3(0.3, 0.3, 0.3);
  const mesh = CreateSphere("ball", { diameter: 2 * RADIUS, segments: 12 }, scene);
  mesh.material = material;
  mesh.renderingGroupId = MODEL_RENDERING_GROUP;
  shadows.addShadowCaster(mesh);
  return mesh;
}
