// What scripts may call. A frame goes: filterRigRoot, classifyFrame, composeRig, (hooks, and both again), classifyFrame,
// submitRig, finishRigDisplay, and moveAnchors in each of its steps. One without new results calls carryRig in place of
// composeRig, and one of no length submits nothing.
export * from "./classifyFrame";
export * from "./define";
export * from "./display/carry";
export * from "./display/compose";
export { createRigDisplay, fitDisplayToRoles, releaseRigDisplay, serializeRigDisplay } from "./display/RigDisplaySim";
export * from "./input/divergence";
export { reportOriginShift } from "./input/originShift";
export * from "./input/reset";
export { createRigInput, fitInputToRoles, releaseRigInput, serializeRigInput } from "./input/RigInputSim";
export { canRigSleep, wakeRig } from "./input/sleep";
export * from "./input/submit";
export * from "./input/tunnelPairs";
export * from "./plan/correct";
export * from "./plan/populate";
export * from "./plan/roles";
export * from "./saved";
export * from "./tuning/blend";
export * from "./tuning/drive";
export { addBoneWriter, bodyTuningAddress, createTuning, releaseTuning } from "./tuning/TuningSim";
