import { Gaze } from "yuremono";
import { choice } from "../controls/inputs.js";
import type { Feature } from "./Feature.js";

const TARGETS = ["Off", "Camera", "Pointer"] as const;

export const gaze: Feature<(typeof TARGETS)[number]> = {
  name: "Gaze",
  description: "Eyes follow",
  control: choice("Gaze", TARGETS, "Camera"),
  attach({ models, stage: { scene } }) {
    const gazes = models.map((model) => new Gaze(model));
    return {
      set(target) {
        for (const gaze of gazes) {
          gaze.weight = target === "Off" ? 0 : 1;
          gaze.target = target === "Pointer" ? "pointer" : scene.activeCamera;
        }
      },
      dispose: () => gazes.forEach((gaze) => gaze.dispose()),
    };
  },
};
