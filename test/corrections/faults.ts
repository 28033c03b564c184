// For each correction, the fault that it is there for. `measure` gives the fault's size, with every other correction
// on. `bound` comes from outside the correction: from Bullet, from a closed form, or from what an eye could see.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { loadModel } from "../../scenes/harness/headless.js";
import { wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { recordSway, shakeOf } from "../../scenes/harness/sway.js";
import { writePmx } from "../../scenes/index.js";
import { listen } from "../faults/support.js";
import { CHARACTER, batchesIn, farthest, spinning, standing, travel, watch } from "../robust/support.js";
import { play, ponytail, positionOf } from "../support/rigs.js";
import { FLAP, PENDULUM, beads } from "./support.js";

/** Model units: 4 mm, or two pixels of a figure that fills a screen. */
const UNSEEN = 0.05;

const bullet = wasmRuntime(true);

/** How far the ponytail's tip is from where it hangs at rest. */
const tipError = (bone) => Vector3.Distance(positionOf(bone("tip")), new Vector3(0, 6, 1));

/** Sets the pendulum swinging, and then leaves it alone for 14 s. */
async function idlePendulum() {
  const dancer = await play(PENDULUM);
  dancer.run(30, (frame) => (dancer.mesh.position.x = frame / 10));
  dancer.run(14 * 60);
  return dancer;
}

/** The longest path of a body about the model, in the third second of a steady spin (rad/s). */
async function spinTravel(factory, rate) {
  const dancer = await watch(standing(CHARACTER), factory);
  dancer.run(60);
  dancer.run(120, spinning(dancer, rate));
  return Math.max(...travel(dancer, spinning(dancer, rate)));
}

async function shoveGap(factory) {
  const { run, mesh, widestGap } = await watch(standing(CHARACTER), factory);
  run(60);
  mesh.position.x += 0.45;
  mesh.computeWorldMatrix(true);
  return widestGap(20);
}

/** The widest gap of the ponytail while its head bobs from side to side, once it has got going. */
async function bobGap(factory, hertz) {
  const { run, clock, bone, widestGap } = await watch({ model: ponytail() }, factory);
  const bob = (frame) =>
    (bone("head").linkedBone.position = new Vector3(Math.sin((2 * Math.PI * frame) / hertz), 10, 0));
  clock.deltaTime = 1000 / hertz;
  run(2 * hertz, bob);
  return widestGap(2 * hertz, bob);
}

export const FAULTS = {
  jointOrder: {
    fault: "a loaded strand sags differently than under Bullet",
    async measure() {
      const loaded = ponytail();
      loaded.bodies.at(-1).mass = 3;
      const [ours, peer] = [await watch({ model: loaded }), await watch({ model: loaded }, bullet)];
      for (const { run } of [ours, peer]) run(300);
      return farthest(ours.centres(), peer.centres());
    },
    bound: () => UNSEEN / 10,
  },
  inertiaStabilization: {
    fault: "light beads whirl for ever",
    async measure() {
      const dancer = await watch({ model: beads(12, 0.05, 0.17) });
      dancer.run(300);
      return Math.max(...travel(dancer));
    },
    bound: () => 2 * UNSEEN,
  },
  preRoll: {
    fault: "hair drops into place in full view",
    async measure() {
      const { run, bone } = await play(ponytail(), { arrange: (mesh) => (mesh.rotation.z = Math.PI / 2) });
      run(2);
      // The strand is 4 units long, and the model lies on its side.
      return Vector3.Distance(positionOf(bone("tip")), new Vector3(-4, 10, 1));
    },
    bound: () => 0.2,
  },
  tickFilter: {
    fault: "hair hangs straight in a run that the app moves at 30 Hz",
    async measure() {
      const { run, mesh, bone } = await play(ponytail());
      run(360, (frame) => {
        const seconds = (frame - (frame % 2)) / 60;
        mesh.position.z = -37.5 * (seconds < 1 ? seconds ** 2 / 2 : seconds - 0.5);
      });
      // The strand is 4 units long, and leans as its damping, of 90% a second, stands to gravity.
      return Math.abs(positionOf(bone("tip")).z - 1 - 4 * Math.sin(Math.atan((Math.LN10 * 37.5) / 98)));
    },
    bound: () => 2 * UNSEEN,
  },
  teleport: {
    fault: "hair is flung about after the root is put elsewhere",
    async measure() {
      const { run, mesh, bone } = await play(ponytail());
      run(10);
      mesh.position.x = 20;
      let largest = 0;
      run(30, () => (largest = Math.max(largest, tipError(bone))));
      return largest;
    },
    bound: () => UNSEEN,
  },
  spinLimit: {
    fault: "at 30 rad/s hair thrashes about half as far again as it does at 12 under Bullet",
    measure: () => spinTravel(undefined, 30),
    bound: async () => 1.5 * (await spinTravel(bullet, 12)),
  },
  originShift: {
    fault: "hair swings when another model in its world is scaled",
    async measure() {
      const options = { buildPhysics: { worldId: 0 } };
      const { run, mesh, runtime, scene } = await play(ponytail(), { options });
      const other = await loadModel(scene, writePmx(ponytail()));
      other.position.x = 30;
      const { runtimeBones } = runtime.createMmdModel(other, options);
      const bone = (name) => runtimeBones.find((candidate) => candidate.name === name);
      let largest = 0;
      run(10);
      run(30, (frame) => {
        mesh.scaling.setAll(1 - frame / 120);
        largest = Math.max(largest, tipError(bone));
      });
      return largest;
    },
    bound: () => UNSEEN,
  },
  tunnelRecovery: {
    fault: "a flap that a leg has passed through stays behind the leg",
    async measure() {
      const { run, bone } = await play(FLAP);
      run(10);
      run(46, (frame) => (bone("leg").linkedBone.position = new Vector3(Math.max(0, 3.1 - frame / 10), 0, 0)));
      run(360);
      return Vector3.Distance(positionOf(bone("hem")), new Vector3(1, 4, 0));
    },
    bound: () => 2 * UNSEEN,
  },
  divergenceGuard: {
    fault: "a chain that is flung far off does not come back",
    async measure() {
      const { run, model, runtime, bone } = await play(ponytail());
      listen(runtime);
      run(10);
      const { rigWorld, rig } = model.core.requirePhysics();
      const faraway = { position: [1e4, 0, 0], rotation: [0, 0, 0, 1] };
      for (const id of rig.parts.bodies.slice(1)) rigWorld.world.place(id, faraway);
      run(30);
      return tipError(bone);
    },
    bound: () => UNSEEN,
  },
  sleep: {
    fault: "a model that has stopped goes on taking steps",
    async measure() {
      const dancer = await play(ponytail());
      dancer.run(4 * 60);
      return batchesIn(dancer, 10);
    },
    bound: () => 1,
  },
  forcedSleep: {
    fault: "a weight without damping keeps an idle model stepping for ever",
    measure: async () => batchesIn(await idlePendulum(), 10),
    bound: () => 1,
  },
  reanchoring: {
    fault: "hair is drawn out of shape in the frame in which the root is put elsewhere",
    async measure() {
      const { run, mesh, bone } = await play(ponytail());
      run(10);
      run(1, () => (mesh.position.x = 20));
      return tipError(bone);
    },
    bound: () => UNSEEN,
  },
  predictionCorrection: {
    fault: "at 30 Hz a strand comes off its root a quarter farther than under Bullet at 60",
    measure: () => bobGap(undefined, 30),
    bound: async () => 1.25 * (await bobGap(bullet, 60)),
  },
  jitterFilter: {
    fault: "the hair of a model that only breathes trembles",
    async measure() {
      const breathe =
        ({ mesh }) =>
        (seconds) =>
          void (mesh.position.y = 0.05 * Math.sin(2 * seconds));
      return shakeOf(await recordSway(yuremono(), standing(CHARACTER), { seconds: 5, direct: breathe }));
    },
    bound: async () => shakeOf(await recordSway(bullet, standing(CHARACTER), { seconds: 5 })) / 4,
  },
  idleFade: {
    fault: "a forced sleep freezes a swing at one side",
    measure: async () => Math.abs(positionOf((await idlePendulum()).bone("weight")).x),
    bound: () => 2 * UNSEEN,
  },
  jointProjection: {
    fault: "a shove opens the joints nearly as wide as under Bullet, which is by its whole length",
    measure: () => shoveGap(undefined),
    bound: async () => (2 / 3) * (await shoveGap(bullet)),
  },
};
