import * as is from "../support/checks.js";

/** What a cloth is made of, in SI units. It behaves the same on a fine mesh and a coarse one, and at any step. */
export interface Fabric {
  /** The mass of a square metre, in kg. */
  readonly density: number;
  /** Strain per tension (m/N). Zero is as stiff as the substeps allow. */
  readonly stretchCompliance: number;
  /** Shear strain per tension (m/N). It acts on the diagonals of a mesh of quads. */
  readonly shearCompliance: number;
  /** Curvature per bending moment (1/(N·m)). */
  readonly bendCompliance: number;
  /** The rate (1/s) at which motion dies down, apart from the air's drag. */
  readonly damping: number;
  /** The rate (1/s) at which neighbouring points take on one velocity. It stills fine flutter, and leaves sway alone. */
  readonly viscosity: number;
  readonly friction: number;
  /** Aerodynamic coefficients of a face. A flat plate has a drag of about 1.2. */
  readonly drag: number;
  readonly lift: number;
}

const COMMON = { viscosity: 45, drag: 1.2, lift: 0.6 };

export const fabrics = {
  silk: {
    density: 0.07,
    stretchCompliance: 2e-3,
    shearCompliance: 3e-2,
    bendCompliance: 2e5,
    damping: 0.5,
    friction: 0.15,
    ...COMMON,
  },
  cotton: {
    density: 0.2,
    stretchCompliance: 1e-3,
    shearCompliance: 1e-2,
    bendCompliance: 3e4,
    damping: 1,
    friction: 0.35,
    ...COMMON,
  },
  denim: {
    density: 0.45,
    stretchCompliance: 3e-4,
    shearCompliance: 3e-3,
    bendCompliance: 4e3,
    damping: 1.5,
    friction: 0.45,
    ...COMMON,
  },
  leather: {
    density: 0.9,
    stretchCompliance: 1e-4,
    shearCompliance: 3e-4,
    bendCompliance: 600,
    damping: 2,
    friction: 0.55,
    ...COMMON,
  },
} as const satisfies Record<string, Fabric>;

/** A preset's name, or the properties in which a fabric differs from cotton. */
export type FabricChoice = keyof typeof fabrics | Partial<Fabric>;

const preset = is.oneOf(...(Object.keys(fabrics) as (keyof typeof fabrics)[]));

const PROPERTIES: is.Checks<Fabric> = {
  density: is.positive,
  stretchCompliance: is.notNegative,
  shearCompliance: is.notNegative,
  bendCompliance: is.notNegative,
  damping: is.notNegative,
  viscosity: is.notNegative,
  friction: is.notNegative,
  drag: is.notNegative,
  lift: is.notNegative,
};

export function resolveFabric(choice: FabricChoice): Fabric {
  if (typeof choice === "string") return fabrics[preset("fabric", choice)];
  return { ...fabrics.cotton, ...is.checked("fabric", choice, PROPERTIES) };
}
