import { toggle } from "../controls/inputs.js";
import type { Runner } from "../runtimes/Runner.js";
import type { Attachment, Feature } from "./Feature.js";

const attachTo = (runner: Runner): Attachment<boolean> => ({ set: (isOn) => runner.setPhysics(isOn) });

export const physics: Feature<boolean> = {
  name: "Physics",
  description: "Hair and clothes swing",
  control: toggle("Physics", true),
  attach: ({ runner }) => attachTo(runner),
  attachToBullet: attachTo,
};
