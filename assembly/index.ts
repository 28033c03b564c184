// The kernel's exports. One instance poses skeletons and queues commands; another hosts the worlds.
export { archiveAddress, archiveLength, closeArchive, openArchive } from "./protocol/archives";
export * from "./protocol/clothClient";
export { queueCommand, queueFinishStep } from "./protocol/enqueue";
export { execute } from "./world/host";
export { createPacket, packetAddress, packetBytes, resizePacket } from "./protocol/Packet";
export {
  reportsAddress,
  resultAddress,
  resultBytes,
  resultTime,
  setSolverTime,
  shownPose,
  solverTime,
} from "./protocol/results";
export { releaseBytes, zeroedBytes } from "./base/memory";
export * from "./garment/define";
export * from "./garment/show";
export * from "./garment/submit";
export {
  addPositionTrack,
  addRotationTrack,
  addWeightTrack,
  createPlayer,
  currentKey,
  releasePlayer,
  sampleMotion,
  sampledWeightsAddress,
} from "./animation/Player";
export * from "./skeleton/define";
export * from "./skeleton/frame";
export { composeRig, hasDistantBodies, shownBodyPose } from "./rig/compose";
export * from "./rig/doubles";
export { driftRig } from "./rig/drift";
export {
  addSnag,
  clearRoles,
  createRig,
  defineRigBody,
  linkBodies,
  makeAnchor,
  makeSimulated,
  releaseRig,
  renumberRigBody,
  setRigRoot,
  serializeRig,
} from "./rig/Rig";
export { isRigAtRest, stirRig } from "./rig/rest";
export * from "./rig/submit";
export { hangsBelow, upsetRig } from "./rig/tie";
export { untangleRig } from "./rig/untangle";
