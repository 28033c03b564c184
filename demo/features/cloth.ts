import { Garment } from "yuremono/cloth";
import type { Feature } from "./Feature.js";

const FADE_SECONDS = 0.4;
const SHOULDER_HEIGHT = 14.9;

/** The skirt's folds stand this far (units) outside the bodies that carry them. */
const THICKNESS = 0.3;

/** Units per second, from her front. Two slow waves make the gusts. */
const BREEZE = { speed: 11, gust: 7, sideways: 6 };

export const cloth: Feature = {
  name: "Cloth",
  description: "The cape is simulated",
  attach(model) {
    const cape = new Garment(model, {
      material: "cape",
      fabric: { bendCompliance: 2e4, damping: 1.5 },
      thickness: THICKNESS,
      // Hair would push the cape about as if it weighed nothing.
      colliders: (name) => !/髪|テール/.test(name),
      // These keep it spread, and behind her in a spin.
      maxDistance: ({ y }) => 0.7 * Math.max(0, SHOULDER_HEIGHT - y),
      backstop: ({ y }) => 0.2 * Math.max(0, SHOULDER_HEIGHT - y),
    });
    let direction = 1;
    let time = 0;
    const removeHook = model.addPoseHook(({ deltaTime }) => {
      const seconds = deltaTime / 1000;
      time += seconds;
      cape.weight = Math.min(1, Math.max(0, cape.weight + (direction * seconds) / FADE_SECONDS));
      cape.wind.x = BREEZE.sideways * Math.sin(0.7 * time);
      cape.wind.z = BREEZE.speed + BREEZE.gust * Math.sin(1.9 * time);
    });
    return {
      setEnabled: (enabled) => (direction = enabled ? 1 : -1),
      dispose() {
        removeHook();
        cape.dispose();
      },
    };
  },
};
