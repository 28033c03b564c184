import { Gaze } from "yuremono";
import type { Feature } from "./Feature.js";

export const gaze: Feature = {
  name: "Gaze",
  description: "Eyes follow the camera",
  attach(model, { camera }) {
    const gaze = new Gaze(model, { target: camera });
    return {
      setEnabled: (enabled) => (gaze.weight = enabled ? 1 : 0),
      dispose: () => gaze.dispose(),
    };
  },
};
