import { DebugView } from "yuremono/debug";
import { toggle } from "../controls/inputs.js";
import type { Feature } from "./Feature.js";

export const debug: Feature<boolean> = {
  name: "Debug view",
  description: "Shapes, joints and contacts",
  control: toggle("Debug view", false),
  attach({ models, stage: { scene } }) {
    const views: DebugView[] = [];
    const dispose = (): void => views.splice(0).forEach((view) => view.dispose());
    return {
      set(enabled) {
        dispose();
        if (enabled) views.push(...models.map((model) => new DebugView(scene, model.world)));
      },
      dispose,
    };
  },
};
