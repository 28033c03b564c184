import { slider } from "../controls/inputs.js";
import type { Feature } from "./Feature.js";

const UNITS_PER_METER = 12.5;

/** From her front, and a little from the side. */
const DIRECTION = { x: 0.28, z: 0.96 };

export const wind: Feature<number> = {
  name: "Wind",
  description: "Gusty, m/s",
  control: slider("Wind", { min: 0, max: 8, value: 1 }),
  attach: ({ runtime: { physics } }) => ({
    set(metersPerSecond) {
      const speed = metersPerSecond * UNITS_PER_METER;
      const velocity = { x: DIRECTION.x * speed, y: 0, z: DIRECTION.z * speed };
      physics.wind = speed > 0 ? { velocity, gust: 0.6 } : null;
    },
  }),
};
