import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import "@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js";

/** The side of the square, seen from the light, within which things cast shadows. Dances seldom leave it. */
const REACH = 80;
/** Few texels and a wide filter make the shadow soft, and cheap. */
const MAP_SIZE = 512;

export function createShadows(light: DirectionalLight): ShadowGenerator {
  light.position = light.direction.normalizeToNew().scale(-REACH);
  light.shadowFrustumSize = REACH;
  light.shadowMinZ = 0;
  light.shadowMaxZ = 2 * REACH;

  const shadows = new ShadowGenerator(MAP_SIZE, light);
  shadows.usePercentageCloserFiltering = true;
  shadows.transparencyShadow = true;
  return shadows;
}
