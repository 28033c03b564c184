import type { Feature } from "./Feature.js";

export const physics: Feature = {
  name: "Physics",
  description: "Hair and clothes swing",
  attach: (model) => ({
    // A body that is switched off follows its bone.
    setEnabled: (enabled) => model.rigidBodyStates.fill(enabled ? 1 : 0),
  }),
};
