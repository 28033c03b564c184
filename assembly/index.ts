// The kernel's exports. One instance poses skeletons and queues commands; another hosts the worlds.
export { archiveAddress, archiveLength, closeArchive, openArchive } from "./protocol/archives";
export * from "./protocol/clothClient";
export { queueCommand, queueFinishStep } from "./protocol/enqueue";
export { execute } from "./world/host";
export { createPacket, packetAddress, packetBytes, resizePacket, renewPacket, shrinkPacket } from "./protocol/Packet";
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
export { bufferAddress, bufferLength, releaseScratchAbove, scratchBuffer, scratchTop } from "./base/scratch";
export * from "./mesh/index";
export * from "./garment/plan/index";
export * from "./garment/define";
export * from "./garment/saved";
export { carryGarment, drapeGarment, dropGarmentPicture } from "./garment/picture";
export * from "./garment/compose";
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
export * from "./animation/Mixer";
export * from "./skeleton/define";
export * from "./skeleton/frame";
export * from "./skeleton/outsideParents";
export { reserveSkinningMatrices, writeSkinningMatrices } from "./skeleton/skinningMatrices";
export * from "./rig/index";
