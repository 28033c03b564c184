// `node --import yuremono/register app.js` lets plain Node load babylon-mmd, whose imports have no file extensions.
import { register } from "node:module";

register("../babylon/resolveHook.js", import.meta.url);
