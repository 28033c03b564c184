// Makes a garment from a mesh whose data Babylon has dropped, and which an earlier garment had read.
import { stdin, stdout } from "node:process";
import { json } from "node:stream/consumers";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Scene } from "@babylonjs/core/scene.js";
import { MmdWorkerRuntime } from "yuremono";
import { Garment } from "yuremono/cloth";
import { loadPmx } from "./load.js";

const scene = new Scene(new NullEngine());
const runtime = await MmdWorkerRuntime.create(scene, { threading: "inline" });
const container = await loadPmx((await json(stdin)).pmx, scene);
container.addAllToScene();
const model = runtime.createMmdModel(container.meshes[0]);
const wear = () => new Garment(model, { material: 0, pins: ({ index }) => index === 0 });
wear().dispose();
scene.clearCachedVertexData();
stdout.write(`particles: ${wear().particleCount}`);
