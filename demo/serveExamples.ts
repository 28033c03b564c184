import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type Plugin, normalizePath } from "vite";
import { breathVmd, idleVmd, nodVmd, waveVmd } from "../scenes/companion/gestures.js";
import { voiceWav } from "../scenes/companion/voice.js";
import { ISOLATION_HEADERS } from "../scenes/harness/isolation.js";
import { characterPmx, characterTextures, danceVmd } from "../scenes/index.js";

const FOLDER = normalizePath(fileURLToPath(new URL("../examples/", import.meta.url)));

/** Has the dev server run each file of examples/ at /examples/NAME, beside the generated files that they load. */
export function serveExamples(): Plugin {
  const names = readdirSync(FOLDER).map((file) => file.replace(/\.ts$/, ""));
  let files: readonly File[] | undefined;
  return {
    name: "serve-examples",
    apply: "serve",
    config: () => ({ optimizeDeps: { entries: ["index.html", `${FOLDER}*.ts`] } }),
    configureServer(server) {
      server.middlewares.use("/examples/", (request, response, next) => {
        const name = decodeURIComponent(new URL(request.url ?? "/", "http://localhost").pathname.slice(1));
        const file = names.includes(name) ? pageOf(name) : (files ??= generateFiles()).find((f) => f.name === name);
        if (!file) return next();
        response.writeHead(200, { ...ISOLATION_HEADERS, "Content-Type": file.type || "application/octet-stream" });
        void file.arrayBuffer().then((bytes) => response.end(new Uint8Array(bytes)));
      });
    },
  };
}

function pageOf(name: string): File {
  const html = `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>yuremono: ${name}</title><link rel="icon" href="data:,">
<body style="margin: 0"><canvas style="display: block; width: 100vw; height: 100vh; outline: none"></canvas>
<script type="module" src="/@fs/${FOLDER.replace(/^\//, "")}${name}.ts"></script>`;
  return new File([html], name, { type: "text/html" });
}

function generateFiles(): File[] {
  const motions = { dance: danceVmd, idle: idleVmd, breath: breathVmd, wave: waveVmd, nod: nodVmd };
  return [
    new File([characterPmx()], "yure.pmx"),
    new File([voiceWav()], "hello.wav", { type: "audio/wav" }),
    ...Object.entries(motions).map(([name, generate]) => new File([generate()], `${name}.vmd`)),
    ...characterTextures(),
  ];
}
