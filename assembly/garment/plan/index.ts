// Passes over a model's meshes, which scripts run once to plan a garment. Their lists are all scratch memory.
export { bindVertices, findInfluences, measureDepths } from "./binding";
export { clearanceOf, facingAwayFrom, fitSkin, isInCapsules } from "./body/measure";
export { sampleSkin } from "./body/skinClouds";
export { joinSeeds, rankCandidates, spreadSeeds } from "./proxy";
export { findFrames } from "./spokes";
export { findLayers } from "./layers";
export { findPins, findSwungPoints, sortJoins } from "./pins";
export { addToRegion, findOutermost, readSkins, sumWeights, weighSkins } from "./region";
export { castNormals } from "./rays";
export { addToSurface, createSkinnedMesh, markWeighted } from "./SkinnedMesh";
