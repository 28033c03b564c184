// Passes over whole meshes, which scripts run once to prepare a cloth. Their lists are all scratch memory.
export { describeEdges, describeFaces, describeHinges, meanEdgeLength, measurePointAreas } from "./constraints";
export { findGeodesics } from "./Geodesics";
export { findPieces } from "./pieces";
export { connectSheet } from "./connectSheet";
export { weldVertices } from "./weld";
export { findStrayCorner, listDistinct, longestEdgeOutOf, sortTriangles } from "./triangles";
