// What scripts may call. A frame goes: classifyFrame, composeRig, (hooks, and both again), classifyFrame,
// submitRig, finishRigDisplay, and moveAnchors in each of its steps.
export * from "./classifyFrame";
export * from "./define";
export * from "./display/compose";
export { createRigDisplay, fitDisplayToRoles, releaseRigDisplay, serializeRigDisplay } from "./display/RigDisplaySim";
export * from "./input/divergence";
export { reportOriginShift } from "./input/originShift";
export * from "./input/reset";
export {
  addTunnelPair,
  createRigInput,
  fitInputToRoles,
  releaseRigInput,
  serializeRigInput,
} from "./input/RigInputSim";
export { canRigSleep, wakeRig } from "./input/sleep";
export * from "./input/submit";
export * from "./saved";
