import { toggle } from "../controls/inputs.js";
import type { Feature } from "./Feature.js";

export const floor: Feature<boolean> = {
  name: "Floor",
  description: "Stops hair, cloth and balls",
  control: toggle("Floor", true),
  attach: ({ runtime }) => ({ set: (enabled) => void (runtime.physics.groundHeight = enabled ? 0 : null) }),
};
