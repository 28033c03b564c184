// The pull of a chain turns each of its links back into line, like a spring of stiffness K = Σ tension × arm. Joints
// know nothing of that spring, so a step h takes it explicitly, which is unstable where h² K / I > 4. A long chain of
// small bodies then zigzags and whirls for ever, under Bullet too. Such a chain is given the inertia that it lacks.
import { MMD_GRAVITY } from "../../../support/units.js";
import { dot } from "../../../support/algebra.js";
import type { Vec3 } from "../../../support/tuples.js";
import { type Link, findLinks } from "../links.js";
import type { RigDef } from "../RigDef.js";
import type { Tolerances } from "../tolerances.js";

/** h² times gravity at MMD's values (units). A world's own may change later, and a definition must not depend on when. */
const FALL = MMD_GRAVITY / 60 ** 2;

/** The rig with enough inertia in each chain for the weight that hangs from it, or undefined if every chain is stable. */
export function stabilizeInertia(def: RigDef, { unstableLoad, stableLoad }: Tolerances): RigDef | undefined {
  const links = findLinks(
    def,
    def.bodies.map(({ isAnchor }) => (isAnchor ? "anchor" : "free")),
  );
  const stiffness = stiffnessOf(def, links);
  const chainOf = new Map<number, number>();
  links.forEach(({ body, parent }) => chainOf.set(body, chainOf.get(parent) ?? body));

  // The last body of a chain swings about its joint as a whole, so it cannot zigzag by itself.
  const isUnstable = (body: number): boolean =>
    def.bodies[body].body.inertia.some((moment, axis) => moment > 0 && stiffness[body][axis] > unstableLoad * moment);
  const unstable = new Set(links.filter(({ parent }) => isUnstable(parent)).map(({ body }) => chainOf.get(body)));
  if (unstable.size === 0) return undefined;

  const bodies = def.bodies.map((old, i) => {
    if (!unstable.has(chainOf.get(i))) return old;
    // A moment of zero means that the body cannot turn.
    const [x, y, z] = old.body.inertia.map(
      (moment, axis) => moment && Math.max(moment, stiffness[i][axis] / stableLoad),
    );
    return { ...old, body: { ...old.body, inertia: [x, y, z] as const } };
  });
  return { ...def, bodies };
}

/** For each body, h² K about its three axes. */
function stiffnessOf({ bodies }: RigDef, links: readonly Link[]): number[][] {
  const loads = bodies.map(({ body }) => body.mass);
  const stiffness = bodies.map(() => [0, 0, 0]);
  const pull = (body: number, arm: Vec3, load: number): void => {
    const sums = stiffness[body];
    const squared = dot(arm, arm);
    for (let axis = 0; axis < 3; axis++)
      sums[axis] += FALL * load * Math.sqrt(Math.max(0, squared - arm[axis] * arm[axis]));
  };
  for (let i = links.length - 1; i >= 0; i--) {
    const { body, parent, joint, jointInParent } = links[i];
    loads[parent] += loads[body];
    pull(body, joint, loads[body]);
    pull(parent, jointInParent, loads[body]);
  }
  return stiffness;
}
