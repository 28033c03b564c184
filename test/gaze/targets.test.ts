import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Viewport } from "@babylonjs/core/Maths/math.viewport.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { MmdCamera } from "babylon-mmd/esm/Runtime/mmdCamera.js";
import { describe, expect, it } from "vitest";
import { loadModel } from "../../scenes/harness/headless.js";
import { writePmx } from "../../scenes/index.js";
import { NO_EYES, at, bust, largestStep, setUp } from "./support.js";

const AT_ONCE = { smoothing: 0, fadeTime: 0 };

async function addModel(s, bones) {
  return s.runtime.createMmdModel(await loadModel(s.scene, writePmx({ bones })));
}

/** Puts a node at the end of a line of others, and moves it by the first. */
function carried(node, ...carriers) {
  [...carriers, node].reduce((parent, child) => Object.assign(child, { parent }));
  return [node, (place) => carriers[0].position.copyFrom(place)];
}

const node = (s) => new TransformNode("node", s.scene);
const freeCamera = (s) => new FreeCamera("free", Vector3.Zero(), s.scene);

/** Each gives a target, and a way to move it to a place. */
const KINDS = {
  "a point": () => {
    const point = new Vector3();
    return [point, (place) => point.copyFrom(place)];
  },
  "a node under two others": (s) => carried(node(s), node(s), node(s)),
  "a free camera": (s) => [s.scene.activeCamera, (place) => s.scene.activeCamera.position.copyFrom(place)],
  "a camera under two nodes": (s) => carried(freeCamera(s), node(s), node(s)),
  "a node under a carried camera": (s) => carried(node(s), node(s), node(s), freeCamera(s)),
  "an ArcRotateCamera": (s) => {
    const camera = new ArcRotateCamera("arc", 0, 1, 10, Vector3.Zero(), s.scene);
    const move = (place) => {
      camera.radius = place.length();
      camera.alpha = Math.atan2(place.z, place.x);
      camera.beta = Math.acos(place.y / camera.radius);
    };
    return [camera, move];
  },
  "an MmdCamera": (s) => {
    const camera = new MmdCamera("mmd", Vector3.Zero(), s.scene);
    camera.distance = -45;
    return [camera, (place) => camera.target.copyFrom(place).addInPlaceFromFloats(0, 0, 45)];
  },
  "another model's eyes": async (s) => {
    const other = await addModel(s, bust());
    other.mesh.rotation.y = Math.PI;
    other.mesh.scaling.setAll(2);
    return [other, (place) => other.mesh.position.copyFrom(place).addInPlaceFromFloats(0, -34, -1)];
  },
  "the head of a model without eyes": async (s) => {
    const other = await addModel(s, bust(NO_EYES));
    return [other, (place) => other.mesh.position.copyFrom(place).addInPlaceFromFloats(0, -16, 0)];
  },
};

describe("under scene.render()", () => {
  it.each(Object.keys(KINDS))("follows %s within the same frame", async (kind) => {
    const s = await setUp();
    s.runtime.register(s.scene);
    const [target, move] = await KINDS[kind](s);
    const gaze = s.gaze({ target, ...AT_ONCE });
    expect(gaze.target).toBe(target);
    for (const place of [at(30, 10, 20), at(-45, -5, 30), at(5, 20, 25)]) {
      move(place);
      s.scene.render();
      expect(s.miss("左目", place)).toBeLessThan(0.02);
    }
  });
});

describe("when the target is the pointer", () => {
  const CAMERAS = {
    "a perspective camera": () => undefined,
    "a right-handed scene": ({ scene }) => {
      scene.useRightHandedSystem = true;
      scene.activeCamera = new FreeCamera("right-handed", new Vector3(0, 16, -30), scene);
    },
    "half a canvas": ({ scene }) => (scene.activeCamera.viewport = new Viewport(0.5, 0.1, 0.5, 0.8)),
    "an orthographic camera": ({ scene }) =>
      Object.assign(scene.activeCamera, {
        mode: Camera.ORTHOGRAPHIC_CAMERA,
        orthoLeft: -20,
        orthoRight: 30,
        orthoTop: 10,
        orthoBottom: -15,
      }),
  };

  it.each(Object.keys(CAMERAS))("looks under it, halfway to the camera, with %s", async (kind) => {
    const s = await setUp();
    const { scene } = s;
    CAMERAS[kind](s);
    const camera = scene.activeCamera;
    camera.setTarget(new Vector3(0, 16, 0));
    const place = new Vector3(3, 19, -15);
    const screen = camera.viewport.toGlobal(scene.getEngine().getRenderWidth(), scene.getEngine().getRenderHeight());
    const toScreen = camera.getViewMatrix().multiply(camera.getProjectionMatrix(true));
    // Babylon projects with the viewport's top at its y, though the viewport's y counts from the bottom.
    screen.y = scene.getEngine().getRenderHeight() - screen.y - screen.height;
    const { x, y } = Vector3.Project(place, Matrix.Identity(), toScreen, screen);
    Object.assign(scene, { pointerX: x, pointerY: y });
    s.gaze({ target: "pointer" });
    s.run();
    expect(s.miss("左目", place)).toBeLessThan(0.05);
  });

  it("looks at the middle of the view until it first moves", async () => {
    const s = await setUp();
    s.gaze({ target: "pointer" });
    s.run();
    expect(s.miss("左目", new Vector3(0, 16, -15))).toBeLessThan(0.05);
  });
});

describe("when the target is lost", () => {
  it.each([
    ["set to null", "a point", (_, gaze) => (gaze.target = null)],
    ["NaN", "a point", (point) => (point.y = NaN)],
    ["infinite", "a point", (point) => (point.z = -Infinity)],
    ["a node at NaN", "a node under two others", (node) => (node.position.x = NaN)],
    ["a disposed node", "a node under two others", (node) => node.dispose()],
    ["a disposed camera", "an MmdCamera", (camera) => camera.dispose()],
    ["a disposed model", "another model's eyes", (model) => model.mesh.dispose()],
  ])("as %s, eases back to the motion and can look again", async (_, kind, lose) => {
    const s = await setUp();
    const [target, move] = await KINDS[kind](s);
    move(at(40, 0, 50));
    const gaze = s.gaze({ target });
    s.run();
    lose(target, gaze);
    const path = s.run(2000, () => s.angles("頭").yaw);
    expect(path[0]).toBeGreaterThan(38);
    expect(largestStep(path)).toBeLessThan(3);
    expect(path.at(-1)).toBeCloseTo(0, 5);
    gaze.target = at(-20);
    s.run();
    expect(s.miss("左目", at(-20))).toBeLessThan(0.01);
  });

  it("inside the face, leaves the pose to the motion", async () => {
    const s = await setUp();
    const rest = [...s.model.worldTransformMatrices];
    s.gaze({ target: at(0, 0, 0) });
    s.run();
    expect([...s.model.worldTransformMatrices]).toEqual(rest);
  });
});

describe("when a target is refused", () => {
  it("says why, and keeps the one it had", async () => {
    const s = await setUp();
    const target = at(20);
    const gaze = s.gaze({ target });
    const faceless = await addModel(s, [{ name: "box" }]);
    for (const wrong of ["camera", 3, [0, 0, 0], {}, undefined])
      expect(() => (gaze.target = wrong)).toThrow(/target must be a Vector3, a node/);
    expect(() => (gaze.target = s.model)).toThrow(/the model that looks/);
    expect(() => (gaze.target = faceless)).toThrow(/no face.*"頭"/);
    expect(() => (gaze.target = s.bone("頭").linkedBone)).toThrow(/cannot be a Bone/);
    s.run();
    expect(gaze.target).toBe(target);
    expect(s.miss("左目", target)).toBeLessThan(0.01);
  });
});
