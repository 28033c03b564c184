import type { MmdWorkerModel } from "yuremono";
import { Garment, type GarmentOptions } from "yuremono/cloth";
import type { Feature } from "../Feature.js";
import { physics } from "../physics.js";
import { Highlight } from "./Highlight.js";
import { type Outfit, OutfitControl } from "./OutfitControl.js";
import { type Piece, Wardrobe } from "./Wardrobe.js";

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

const control = new OutfitControl();

export const cloth: Feature<Outfit> = {
  name: "Cloth",
  description: "Simulated vertex by vertex",
  control,
  follows: physics.control,
  attach({ models, stage }) {
    const garments = new Set<Garment>();
    const { header, meshes } = models[0].mesh.metadata;
    const wardrobe = new Wardrobe(models[0]);
    const [parts, materials] = [wardrobe.parts, wardrobe.materials].map((pieces) => pieces.map(({ name }) => name));
    const cape = header.englishModelName === CAPE.model ? materials.indexOf(CAPE.material) : -1;
    control.offer(parts, materials, { parts: cape < 0 ? [parts.indexOf("skirt")] : [], materials: [cape] });

    const highlight = new Highlight(stage.scene, meshes);
    const pointAt = (pieces: readonly Piece[]) => (item: number | undefined) =>
      item === undefined ? highlight.fade() : highlight.show(pieces[item].cover);
    control.parts.onPoint = pointAt(wardrobe.parts);
    control.materials.onPoint = pointAt(wardrobe.materials);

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
        isOn = physics.control.value && outfit.look !== "As rigged";
        if (!isOn) return;
        undress();
        for (const model of models)
          for (const options of tailor(model, wardrobe, outfit, cape))
            garments.add(new Garment(model, { ...options, weight }));
      },
      dispose() {
        control.parts.onPoint = control.materials.onPoint = undefined;
        highlight.clear();
        removeHook();
        undress();
      },
    };
  },
};

/** The chosen materials make one garment, since a lining and its outside would otherwise pin each other. */
function tailor(model: MmdWorkerModel, wardrobe: Wardrobe, outfit: Outfit, cape: number): GarmentOptions[] {
  const { look, parts, materials, fabric } = outfit;
  const groups = [materials.filter((index) => index === cape), materials.filter((index) => index !== cape)];
  return wardrobe.cut(model, parts, groups).map(({ options, vertexCount }) => ({
    ...options,
    ...(options.material === groups[0] && CAPE_OPTIONS),
    ...(look === "No clipping" && { keepShape: 1 }),
    proxySpacing: vertexCount > PROXY.vertices ? PROXY.spacing : undefined,
    fabric,
  }));
}
