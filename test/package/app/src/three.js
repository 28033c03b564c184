// Plays the scene on its standard input under three.js, with the loader that three.js itself had until r171.
import { json } from "node:stream/consumers";
import { Vector3 } from "three";
import { MMDParser } from "three/addons/libs/mmdparser.module.js";
import { MMDLoader } from "three/addons/loaders/MMDLoader.js";
import { MmdWorkerRuntime } from "yuremono/three";

const { pmx, vmd, frames } = await json(globalThis.process.stdin);
const [parser, loader] = [new MMDParser.Parser(), new MMDLoader()];
// Textures would need a document.
loader.meshBuilder.materialBuilder.build = () => [];
const mesh = loader.meshBuilder.build(parser.parsePmx(Uint8Array.from(pmx).buffer, true));
const animation = loader.animationBuilder.build(parser.parseVmd(Uint8Array.from(vmd).buffer, true), mesh);
animation.duration = 60;

const runtime = await MmdWorkerRuntime.create();
runtime.physics.settlingTime = 0;
const model = runtime.createMmdModel(mesh, { animation });
for (let frame = 0; frame < frames; frame++) await runtime.stepAsync(1000 / 60);
const heights = model.runtimeBones.map((bone) => bone.getWorldPosition(new Vector3()).y);
globalThis.console.log(JSON.stringify({ threading: runtime.threading, heights }));
runtime.dispose();
