import { stdin, stdout } from "node:process";
import { json } from "node:stream/consumers";
import { play } from "./play.js";

stdout.write(JSON.stringify(await play(await json(stdin))));
