import type { PmxBodyDef, PmxDef } from "../formats/index.js";
import { MeshBuilder } from "../modelling/MeshBuilder.js";
import type { Figure } from "./Figure.js";
import { materials } from "./looks/materials.js";
import { morphs } from "./morphs.js";
import { addArms } from "./parts/arms.js";
import { addCape } from "./parts/cape.js";
import { addHair } from "./parts/hair.js";
import { addHead } from "./parts/head.js";
import { addLegs } from "./parts/legs.js";
import { addTorso } from "./parts/torso.js";
import { colliders, type LowerRadii } from "./rig/colliders.js";
import { skeleton } from "./rig/skeleton.js";

/** What differs between the character's outfits. */
export interface Outfit {
  name: string;
  englishName: string;
  /** Adds what she wears below the waist, with its rig. */
  dress: (figure: Figure) => void;
  /** Multiplies the number of bodies in each strand of hair. */
  hairDetail: number;
  lowerRadii?: LowerRadii;
  extraColliders?: readonly PmxBodyDef[];
  cape?: boolean;
}

export function describeFigure(outfit: Outfit): PmxDef {
  const { name, englishName, dress, hairDetail, lowerRadii, extraColliders = [], cape } = outfit;
  const figure: Figure = {
    mesh: new MeshBuilder(),
    bones: skeleton(),
    bodies: [...colliders(lowerRadii), ...extraColliders],
    joints: [],
  };
  addHead(figure);
  addHair(figure, hairDetail);
  addTorso(figure);
  addArms(figure);
  addLegs(figure);
  dress(figure);
  if (cape) addCape(figure);
  const { mesh, ...rig } = figure;
  return {
    name,
    englishName,
    vertices: mesh.vertices,
    materials: materials(mesh.indices),
    morphs: morphs(figure),
    ...rig,
  };
}
