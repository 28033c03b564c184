import type { MmdWorkerModel } from "yuremono";
import { fabrics, Garment, type GarmentOptions } from "yuremono/cloth";
import { Checklist } from "../controls/Checklist.js";
import { choice, toggle } from "../controls/inputs.js";
import type { Feature } from "./Feature.js";

type FabricName = keyof typeof fabrics;

interface Outfit {
  readonly enabled: boolean;
  readonly materials: readonly number[];
  readonly fabric: FabricName;
}

const FADE_SECONDS = 0.4;

/** A garment of more vertices than this is simulated by fewer points, this far (units) apart. */
const PROXY = { vertices: 6000, spacing: 0.4 };

/** The built-in character's cape is cloth from the start, and is tailored to her. */
const CAPE = { model: "Yure", material: "cape", shoulderHeight: 14.9 };
const CAPE_OPTIONS: GarmentOptions = {
  // The skirt's folds stand this far outside the bodies that carry them.
  thickness: 0.3,
  // Hair would push the cape about as if it weighed nothing.
  colliders: (name) => !/髪|テール/.test(name),
  // These keep it spread, and behind her in a spin.
  maxDistance: ({ y }) => 0.7 * Math.max(0, CAPE.shoulderHeight - y),
  backstop: ({ y }) => 0.2 * Math.max(0, CAPE.shoulderHeight - y),
};

const enabled = toggle("Cloth", true);
const fabric = choice("Fabric", Object.keys(fabrics) as FabricName[], "cotton");
const materials = new Checklist("Materials", fabric.element);

export const cloth: Feature<Outfit> = {
  name: "Cloth",
  description: "Simulated vertex by vertex",
  control: {
    element: enabled.element,
    extra: materials.element,
    get value() {
      return { enabled: enabled.value, materials: materials.value, fabric: fabric.value };
    },
  },
  attach({ models, garments }) {
    const { header, materials: all } = models[0].mesh.metadata;
    const names = all.map(({ name }, i) => name || `material ${i}`);
    const cape = header.englishModelName === CAPE.model ? names.indexOf(CAPE.material) : -1;
    materials.offer(names, [cape]);

    const undress = (): void => {
      for (const garment of garments) garment.dispose();
      garments.clear();
    };
    let isOn = false;
    let weight = 0;
    const weigh = (garment: Garment): void => void (garment.weight = weight);
    const removeHook = models[0].addPoseHook(({ deltaTime }) => {
      const seconds = deltaTime / 1000;
      weight = Math.min(1, Math.max(0, weight + (isOn ? seconds : -seconds) / FADE_SECONDS));
      garments.forEach(weigh);
      // Cloth that has faded out would still be simulated, and show in the plot.
      if (!isOn && weight === 0 && garments.size > 0) undress();
    });

    return {
      set(outfit) {
        isOn = outfit.enabled;
        if (!isOn) return;
        undress();
        for (const model of models)
          for (const options of tailor(model, outfit.materials, cape))
            garments.add(new Garment(model, { ...options, fabric: outfit.fabric, weight }));
      },
      dispose() {
        removeHook();
        undress();
      },
    };
  },
};

/** The chosen materials make one garment, since a lining and its outside would otherwise pin each other. */
function tailor(model: MmdWorkerModel, chosen: readonly number[], cape: number): GarmentOptions[] {
  const patterns = chosen.includes(cape) ? [{ ...CAPE_OPTIONS, material: cape }] : [];
  const material = chosen.filter((index) => index !== cape);
  if (material.length === 0) return patterns;
  const { meshes } = model.mesh.metadata;
  const vertices = material.reduce((sum, index) => sum + (meshes[index]?.getTotalVertices() ?? 0), 0);
  return [...patterns, { material, proxySpacing: vertices > PROXY.vertices ? PROXY.spacing : undefined }];
}
