// Passes over a model's meshes, which scripts run once to plan a garment. Their lists are all scratch memory.
export { findLayers } from "./layers";
export { findPins, findSwungPoints, sortJoins } from "./pins";
export { addToRegion, findOutermost, readSkins, weighSkins } from "./region";
export { castNormals } from "./rays";
export { addToSurface, createSkinnedMesh, markWeighted } from "./SkinnedMesh";
