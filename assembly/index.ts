// The kernel's exports. One instance poses skeletons and queues commands; another hosts the worlds.
export { archiveAddress, archiveLength, closeArchive, openArchive } from "./channel/archives";
export * from "./channel/clothClient";
export { queueCommand, queueFinishStep } from "./channel/enqueue";
export { execute } from "./channel/host";
export { createPacket, packetAddress, packetBytes, resizePacket } from "./core/Packet";
export {
  reportsAddress,
  resultAddress,
  resultBytes,
  resultTime,
  setSolverTime,
  shownPose,
  solverTime,
} from "./channel/results";
export { releaseBytes, zeroedBytes } from "./core/memory";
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
} from "./motion/Player";
export * from "./pose/define";
export * from "./pose/frame";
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
  transcribeRig,
} from "./rig/Rig";
export { isRigAtRest, stirRig } from "./rig/rest";
export * from "./rig/submit";
export { hangsBelow, upsetRig } from "./rig/tie";
export { untangleRig } from "./rig/untangle";
