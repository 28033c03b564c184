import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { EncodeArrayBufferToBase64 } from "@babylonjs/core/Misc/stringTools.js";
import "babylon-mmd/esm/Loader/pmxLoader.js";

/** Loads a model from a list of bytes, without materials. It goes by a URL, which every version's loader takes. */
export function loadPmx(bytes, scene) {
  const options = { pluginExtension: ".pmx", pluginOptions: { mmdmodel: { materialBuilder: null } } };
  return LoadAssetContainerAsync(`data:;base64,${EncodeArrayBufferToBase64(Uint8Array.from(bytes))}`, scene, options);
}
