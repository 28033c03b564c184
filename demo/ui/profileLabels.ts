import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { create } from "../controls/Control.js";
import type { Show } from "../show/Show.js";
import type { Stage } from "../stage/createStage.js";
import { element } from "./element.js";

/** Names the profile at each dancer's feet, while two are side by side. */
export function addProfileLabels(show: Show, { scene }: Stage): void {
  const labels = [0, 1].map(() => create("small", { className: "profile-label", hidden: true }));
  element("main", HTMLElement).append(...labels);
  scene.onAfterRenderObservable.add(() =>
    labels.forEach((label, i) => {
      const runtime = show.twin && [show.yuremono, show.twin][i].runtime;
      const feet = runtime?.models[0]?.mesh.position;
      const place = feet && Vector3.TransformCoordinates(feet, scene.getTransformMatrix());
      label.hidden = !place || Math.max(Math.abs(place.x), Math.abs(place.y), Math.abs(place.z)) > 1;
      if (!place) return;
      label.textContent = runtime.physics.profile;
      label.style.left = `${50 * (1 + place.x)}%`;
      label.style.top = `${50 * (1 - place.y)}%`;
    }),
  );
}
