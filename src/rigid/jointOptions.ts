import * as is from "../support/checks.js";
import type { Placement, Vector } from "../support/vectors.js";
import type { Vec3 } from "../support/tuples.js";
import type { AxesDef, JointDef } from "../wasm/records.generated.js";
import type { Body } from "./Body.js";
import type { SolverSpace } from "./SolverSpace.js";

/** A coordinate's lower and upper limit. Either may be infinite. */
export type Limits = readonly [lower: number, upper: number];

/** A spring, which pulls with stiffness × distance − damping × speed. */
export interface Spring {
  readonly stiffness: number;
  readonly damping?: number;
  /** The coordinate at which the spring is at rest. The default is 0, and for a distance joint the distance when the joint was made. */
  readonly target?: number;
}

/** Drives a coordinate at a speed. While that is not 0, the motor keeps its bodies awake. */
export interface Motor {
  readonly speed: number;
  /** The motor's largest force, or its largest torque about an axis. The default is no limit. With a speed of 0, this is friction. */
  readonly maxForce?: number;
}

/** One coordinate of a joint: a length, or an angle in radians. Null takes a part away. */
export interface AxisSettings {
  readonly limits?: Limits | null;
  readonly spring?: Spring | null;
  readonly motor?: Motor | null;
}

export type AxisMotion = "locked" | "free" | AxisSettings;

/** What each kind of joint can be set to. Coordinates are those of B's frame in A's, whose X is the joint's axis. */
export interface JointKinds {
  readonly fixed: object;
  /** Turns about the axis. */
  readonly hinge: AxisSettings;
  /** Moves along the axis. */
  readonly slider: AxisSettings;
  /** Holds two points apart. Without limits or a spring, it keeps the distance that it was made with. */
  readonly distance: AxisSettings;
  readonly spherical: {
    /** How far the axis may lean, in any direction. */
    readonly swingLimit?: number | null;
    readonly twistLimits?: Limits | null;
  };
  /** Sets each of the six coordinates apart. One that is left out is locked. */
  readonly sixDof: { readonly [Name in "x" | "y" | "z" | "twist" | "swingY" | "swingZ"]?: AxisMotion };
}

export type JointKind = keyof JointKinds;

export type JointSettings<Kind extends JointKind = JointKind> = JointKinds[Kind] & {
  /** The joint breaks when its mean force or torque over a step passes `breakForce` or `breakTorque`. The defaults are infinite. */
  readonly breakForce?: number;
  readonly breakTorque?: number;
};

export interface JointEnds {
  /** The first body, or null for the world itself. */
  readonly a: Body | null;
  readonly b: Body;
  /** Where the two bodies are joined, in the world. The default is B's position; for a distance joint, A's. */
  readonly anchor?: Readonly<Vector>;
  /** The other end of a distance joint. The default is B's position. */
  readonly anchorB?: Readonly<Vector>;
  /** The joint's X, in the world. */
  readonly axis?: Readonly<Vector>;
  /** The joint's frame in each body's own, in place of the three above. */
  readonly frameA?: Placement;
  readonly frameB?: Placement;
  /** Whether the two bodies still collide with each other. The default is false. */
  readonly collides?: boolean;
  readonly name?: string;
  readonly userData?: unknown;
}

export type JointOptions<Kind extends JointKind = JointKind> = {
  [Each in Kind]: { readonly kind: Each } & JointEnds & JointSettings<Each>;
}[Kind];

function limitsWithin(least: number, most: number): is.Check<Limits | null> {
  return is.orNull((name, value) => {
    const [lower, upper, ...others] = is.listOf(is.between(-Infinity, Infinity))(name, value);
    if (others.length > 0 || !(lower <= upper) || lower > 1e9 || upper < -1e9)
      throw new RangeError(`${name} must be [lower, upper], with lower at most upper, not [${value.join(", ")}].`);
    if ([lower, upper].some((limit) => Number.isFinite(limit) && (limit < least || limit > most)))
      throw new RangeError(`${name} must lie between ${least} and ${most}, not at [${lower}, ${upper}].`);
    return [lower, upper];
  });
}

/** The largest stiffness or damping. It is enough for a stiff spring on a rig's body with a mass of 1e20. */
const MAX_SPRING = 1e24;

function axisChecks(least: number, most: number): is.Checks<AxisSettings> {
  return {
    limits: limitsWithin(least, most),
    spring: is.orNull(
      is.record<Spring>(
        { stiffness: is.between(0, MAX_SPRING), damping: is.between(0, MAX_SPRING), target: is.between(least, most) },
        "stiffness",
      ),
    ),
    motor: is.orNull(is.record<Motor>({ speed: is.between(-1e9, 1e9), maxForce: is.upToInfinity }, "speed")),
  };
}

function motion(checks: is.Checks<AxisSettings>): is.Check<AxisMotion> {
  return (name, value) =>
    typeof value === "object" ? is.checked(name, value, checks) : is.oneOf("locked", "free")(name, value);
}

const SLIDE = axisChecks(-1e9, 1e9);
const TWIST = axisChecks(-2 * Math.PI, 2 * Math.PI);
const SWING = axisChecks(-Math.PI, Math.PI);
const BREAKING = { breakForce: is.upToInfinity, breakTorque: is.upToInfinity };

const SETTINGS: { readonly [Kind in JointKind]: is.Checks<JointSettings<Kind>> } = {
  fixed: BREAKING,
  hinge: { ...TWIST, ...BREAKING },
  slider: { ...SLIDE, ...BREAKING },
  distance: { ...axisChecks(0, 1e9), ...BREAKING },
  spherical: { swingLimit: is.orNull(is.between(0, Math.PI)), twistLimits: TWIST.limits, ...BREAKING },
  sixDof: {
    x: motion(SLIDE),
    y: motion(SLIDE),
    z: motion(SLIDE),
    twist: motion(TWIST),
    swingY: motion(SWING),
    swingZ: motion(SWING),
    ...BREAKING,
  },
};

export const jointKind = is.oneOf(...(Object.keys(SETTINGS) as JointKind[]));

export function settingsChecks<Kind extends JointKind>(kind: Kind): is.Checks<JointSettings<Kind>> {
  return SETTINGS[kind];
}

type Coordinates = Pick<JointDef, "linear" | "angular" | "isRadial" | "isCone" | "breakForce" | "breakTorque">;

/**
 * Describes a joint of any kind as one of six coordinates, which is all that the solver knows.
 *
 * @param length The distance between its frames when it was made.
 */
export function describeCoordinates(
  kind: JointKind,
  settings: JointSettings,
  length: number,
  space: SolverSpace,
): Coordinates {
  const { x, y, z, twist, swingY, swingZ } = sixAxesOf(kind, settings, length);
  const { mirror, scale } = space;
  const { swingLimit } = settings as JointKinds["spherical"];
  const isCone = !!swingLimit;
  return {
    linear: describeAxes([x, y, z], [kind === "distance" ? 1 : mirror, 1, 1], 1 / scale, 1 / scale),
    angular: describeAxes([twist, swingY, swingZ], isCone ? [1, 1, 1] : [1, mirror, mirror], 1, 1 / (scale * scale)),
    isRadial: kind === "distance",
    isCone,
    breakForce: (settings.breakForce ?? Infinity) / scale,
    breakTorque: (settings.breakTorque ?? Infinity) / (scale * scale),
  };
}

function sixAxesOf(kind: JointKind, settings: JointSettings, length: number): JointKinds["sixDof"] {
  const axis = settings as AxisSettings;
  const turning = { twist: "free", swingY: "free", swingZ: "free" } as const;
  switch (kind) {
    case "hinge":
      return { twist: axis };
    case "slider":
      return { x: axis };
    case "distance": {
      const limits: Limits | null | undefined = axis.limits ?? (axis.spring || axis.motor ? null : [length, length]);
      const spring = axis.spring && { target: length, ...axis.spring };
      // A distance cannot fall below zero, and a limit there would stop a rope's ends from passing each other.
      const reach: Limits | null = limits && limits[0] <= 0 && limits[1] > 0 ? [-Infinity, limits[1]] : limits;
      return { x: { ...axis, limits: reach, spring }, y: "free", z: "free", ...turning };
    }
    case "spherical": {
      const { swingLimit, twistLimits } = settings as JointKinds["spherical"];
      const twist = { limits: twistLimits };
      return swingLimit === 0
        ? { twist }
        : { ...turning, twist, swingY: { limits: [-Infinity, swingLimit ?? Infinity] } };
    }
    default:
      return settings as JointKinds["sixDof"];
  }
}

/** The factors take a coordinate, and a force along it, to the solver's units. */
function describeAxes(
  motions: readonly (AxisMotion | undefined)[],
  signs: Vec3,
  perUnit: number,
  perForce: number,
): AxesDef {
  const axes = motions.map((each = "locked"): AxisSettings =>
    each === "locked" ? { limits: [0, 0] } : each === "free" ? {} : each,
  );
  const each = (value: (axis: AxisSettings, factor: number) => number): Vec3 => [
    value(axes[0], signs[0] * perUnit),
    value(axes[1], signs[1] * perUnit),
    value(axes[2], signs[2] * perUnit),
  ];
  return {
    lower: each(({ limits }, factor) => (limits ? limits[factor > 0 ? 0 : 1] * factor : -Infinity)),
    upper: each(({ limits }, factor) => (limits ? limits[factor > 0 ? 1 : 0] * factor : Infinity)),
    stiffness: each(({ spring }) => ((spring?.stiffness ?? 0) * perForce) / perUnit),
    damping: each(({ spring }) => ((spring?.damping ?? 0) * perForce) / perUnit),
    target: each(({ spring }, factor) => (spring?.target ?? 0) * factor),
    motorSpeed: each(({ motor }, factor) => (motor?.speed ?? 0) * factor),
    motorForce: each(({ motor }) => (motor ? (motor.maxForce ?? Infinity) * perForce : 0)),
  };
}
