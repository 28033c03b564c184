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
import { addSkirt, type SkirtDef } from "./parts/skirt.js";
import { addTorso } from "./parts/torso.js";
import { colliders } from "./rig/colliders.js";
import { skeleton } from "./rig/skeleton.js";

/** What differs between the character's outfits. */
export interface Outfit {
  name: string;
  englishName: string;
  skirt: SkirtDef;
  /** Multiplies the number of bodies in each strand of hair. */
  hairDetail: number;
  extraColliders?: readonly PmxBodyDef[];
  cape?: boolean;
}

export function describeFigure({ name, englishName, skirt, hairDetail, extraColliders = [], cape }: Outfit): PmxDef {
  const figure: Figure = {
    mesh: new MeshBuilder(),
    bones: skeleton(),
    bodies: [...colliders(), ...extraColliders],
    joints: [],
  };
  addHead(figure);
  addHair(figure, hairDetail);
  addTorso(figure);
  addArms(figure);
  addLegs(figure);
  addSkirt(figure, skirt);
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
