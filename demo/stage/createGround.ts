import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { DynamicTexture } from "@babylonjs/core/Materials/Textures/dynamicTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { Scene } from "@babylonjs/core/scene.js";

const RADIUS = 42;
const RING_RADII = [7, 14, 21, 28];
const TEXTURE_SIZE = 1024;
/** What is left of the ground's colour where the light does not reach. */
const SHADOW_COLOR = new Color3(0.83, 0.81, 0.93);

/** A pale floor with rings, which takes shadows and fades into the backdrop. */
export function createGround(scene: Scene): void {
  const material = new StandardMaterial("ground", scene);
  material.diffuseTexture = paintGround(scene);
  material.useAlphaFromDiffuseTexture = true;
  material.emissiveColor = SHADOW_COLOR;
  material.diffuseColor = new Color3(0.36, 0.4, 0.16);
  material.specularColor = Color3.Black();

  const ground = CreateGround("ground", { width: 2 * RADIUS, height: 2 * RADIUS }, scene);
  ground.material = material;
  ground.receiveShadows = true;
}

function paintGround(scene: Scene): DynamicTexture {
  const texture = new DynamicTexture("ground", TEXTURE_SIZE, scene, true);
  const context = texture.getContext() as CanvasRenderingContext2D;
  context.translate(TEXTURE_SIZE / 2, TEXTURE_SIZE / 2);
  context.scale(TEXTURE_SIZE / (2 * RADIUS), TEXTURE_SIZE / (2 * RADIUS));

  const glow = context.createRadialGradient(0, 0, 0.3 * RADIUS, 0, 0, RADIUS);
  glow.addColorStop(0, "#fffdfe");
  glow.addColorStop(1, "#fffdfe00");
  context.fillStyle = glow;
  context.fillRect(-RADIUS, -RADIUS, 2 * RADIUS, 2 * RADIUS);

  context.globalCompositeOperation = "source-atop";
  context.strokeStyle = "#f7cfe0";
  context.lineWidth = 0.2;
  for (const radius of RING_RADII) {
    context.beginPath();
    context.arc(0, 0, radius, 0, 2 * Math.PI);
    context.stroke();
  }

  texture.hasAlpha = true;
  texture.anisotropicFilteringLevel = 8;
  texture.update();
  return texture;
}
