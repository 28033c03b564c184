import { checkIndices } from "../support/checks.js";
import { fabrics } from "../cloth/fabrics.js";
import type { GarmentShape } from "../core/garment/GarmentShape.js";

const TRIANGLE_MESH = 0;

/** PMX's flag for bending links. */
const HAS_BENDING_LINKS = 1;

/** The bits of the smallest normal float. */
const SMALLEST_FLOAT_BITS = 0x0080_0000;

/** What `PmxReader` gives, of which soft bodies need only this much. */
export interface ParsedPmx {
  readonly softBodies: readonly {
    /** 0 is a triangle mesh, and 1 a rope. */
    readonly type: number;
    readonly materialIndex: number;
    readonly collisionGroup: number;
    readonly collisionMask: number;
    readonly collisionMargin: number;
    readonly flags: number;
    /** Bullet's damping (`dp`) and dynamic friction (`df`). */
    readonly config: { readonly dp: number; readonly df: number };
    /** Bullet's linear stiffness (`lst`). */
    readonly material: { readonly lst: number };
    readonly anchors: readonly { readonly vertexIndex: number }[];
    readonly vertexPins: Iterable<number>;
  }[];
  readonly vertices: readonly { readonly position: readonly number[] }[];
  readonly rigidBodies: readonly { readonly collisionGroup: number; readonly collisionMask: number }[];
}

/**
 * Returns the garments that a PMX 2.1 file's soft bodies describe. Bullet's stiffnesses are shares of an error per pass
 * and have no physical unit, so they scale cotton's. Ropes have no faces to draw, and are left out.
 */
export function describeSoftBodies<Mesh>({ softBodies, vertices, rigidBodies }: ParsedPmx): GarmentShape<Mesh>[] {
  return softBodies
    .filter(({ type }) => type === TRIANGLE_MESH)
    .map(
      ({
        materialIndex,
        vertexPins,
        anchors,
        collisionGroup,
        collisionMask,
        collisionMargin,
        flags,
        material,
        config,
      }) => {
        const pinned = [...vertexPins, ...anchors.map(({ vertexIndex }) => vertexIndex)];
        checkIndices("A soft body's pins", pinned, vertices.length);
        // The loader numbers each material's vertices anew, so pins are known by their place.
        const places = new Set(pinned.map((vertex) => vertices[vertex].position.join()));
        const meets = (body: ParsedPmx["rigidBodies"][number]): boolean =>
          ((collisionMask >> body.collisionGroup) & (body.collisionMask >> collisionGroup) & 1) !== 0;
        const softness = 1 / clamp(stiffnessOf(material.lst), 0.01, 1);
        const { cotton } = fabrics;
        return {
          material: materialIndex,
          pins: places.size ? ({ x, y, z }) => places.has([x, y, z].join()) : undefined,
          colliders: rigidBodies.flatMap((body, index) => (meets(body) ? [index] : [])),
          thickness: collisionMargin > 0 ? clamp(collisionMargin, 0, 1) : undefined,
          fabric: {
            stretchCompliance: cotton.stretchCompliance * softness,
            shearCompliance: cotton.shearCompliance * softness,
            bendCompliance: (flags & HAS_BENDING_LINKS ? fabrics.denim : fabrics.silk).bendCompliance * softness,
            // Bullet takes this share of the velocity in each of 60 steps a second.
            damping: cotton.damping - 60 * Math.log(1 - clamp(config.dp, 0, 0.9)),
            friction: clamp(config.df, 0, 1),
          },
        };
      },
    );
}

/**
 * The file has a float from 0 to 1, whose bits babylon-mmd reads as an integer: 0.05 arrives as 1028443341. A value
 * that is a share already is left alone, so a reader that is right, or a writer of whole numbers, works too.
 */
function stiffnessOf(parsed: number): number {
  const isBits = Number.isInteger(parsed) && parsed >= SMALLEST_FLOAT_BITS;
  return isBits ? new Float32Array(Int32Array.of(parsed).buffer)[0] : parsed;
}

/** Clamps a value. NaN gives `least`. */
function clamp(value: number, least: number, most: number): number {
  return value > least ? Math.min(value, most) : least;
}
