import { PmdReader } from "babylon-mmd/esm/Loader/Parser/pmdReader.js";
import { VmdData } from "babylon-mmd/esm/Loader/Parser/vmdObject.js";
import { correctPmdBones } from "../mmd/correctPmdBones.js";
import { inSecondVmdFormat } from "../mmd/firstVmdFormat.js";
import { misplacedChains, readPmdSkeleton, withSortedChains } from "../mmd/pmdBytes.js";

/**
 * Wraps the public methods through which babylon-mmd's loaders read PMD and VMD files. Its readers still do the
 * reading: they are given bytes that they can read, and their result is corrected. The app's buffer is not changed.
 */
export function correctReaders(): void {
  const parsePmd = PmdReader.ParseAsync.bind(PmdReader);
  PmdReader.ParseAsync = async (data, logger) => {
    const file = new Uint8Array(data);
    const skeleton = readPmdSkeleton(file);
    if (!skeleton) return parsePmd(data, logger);
    // The reader would move the bones into the list's order, and lose every index of -1 as it did so.
    const readable = misplacedChains(skeleton).length > 0 ? withSortedChains(file, skeleton) : file;
    const model = await parsePmd(readable.buffer, logger);
    correctPmdBones(model.bones, skeleton);
    return model;
  };

  const openVmd = VmdData.CheckedCreate.bind(VmdData);
  VmdData.CheckedCreate = (buffer, logger) => openVmd(inSecondVmdFormat(new Uint8Array(buffer)).buffer, logger);
}
