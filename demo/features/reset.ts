import { button } from "../controls/inputs.js";
import type { Feature } from "./Feature.js";

export const reset: Feature<void> = {
  name: "Tangled?",
  description: "Put hair and cloth back",
  control: button("Reset"),
  attach: ({ runtime }) => ({ set: () => runtime.initializeAllMmdModelsPhysics(false) }),
};
