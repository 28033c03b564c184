import { toggle } from "../controls/inputs.js";
import type { Feature } from "./Feature.js";

export const physics: Feature<boolean> = {
  name: "Physics",
  description: "Hair and clothes swing",
  control: toggle("Physics", true),
  attach: ({ models }) => ({
    // A body that is switched off follows its bone.
    set: (enabled) => models.forEach((model) => model.rigidBodyStates.fill(enabled ? 1 : 0)),
  }),
};
