import { PmxReader } from "babylon-mmd/esm/Loader/Parser/pmxReader.js";
import { VmdData, VmdObject } from "babylon-mmd/esm/Loader/Parser/vmdObject.js";

function fail(message: string): never {
  throw new Error(message);
}

/** The parsers only warn of bytes left over, which here means a writer is wrong. */
const strictLogger = { log: fail, warn: fail, error: fail };

export const parsePmx = (bytes: Uint8Array<ArrayBuffer>) => PmxReader.ParseAsync(bytes.buffer, strictLogger);

export const parseVmd = (bytes: Uint8Array<ArrayBuffer>) =>
  VmdObject.Parse(VmdData.CheckedCreate(bytes.buffer, strictLogger) ?? fail("Not a VMD file"));
