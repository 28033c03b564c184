import { type BoneDef, type IkDef, NO_BONE } from "./SkeletonDef.js";

/** Which bones an IK chain must update. See IkChain in the kernel. */
export interface ChainPlan {
  /**
   * The bones that the links move and that lead to a link or the effector, parents first. Each iteration updates them.
   */
  readonly spine: number[];
  /** The other bones that the links move. They are updated once, after the last iteration. */
  readonly branches: number[];
  /** For each link, the first bone of the spine that its turn can move. */
  readonly spineStarts: number[];
}

/** What a model's rigs do to a bone: one places it, or it stays where the animation puts it even below such a bone. */
export const Rigging = { simulated: 1, pinned: 2 } as const;

/** Works out, once, the orders in which the kernel visits bones. */
export class Hierarchy {
  readonly parents: Int32Array;
  readonly children: readonly (readonly number[])[];
  /** All bones, by transform order and then by index. */
  readonly sorted: readonly number[];
  readonly #bones: readonly BoneDef[];
  readonly #orders: readonly [before: number[], after: number[]] = [[], []];
  readonly #plans = new Map<IkDef, ChainPlan>();

  constructor(bones: readonly BoneDef[]) {
    const children = bones.map((): number[] => []);
    const sorted = [];
    let isSorted = true;
    this.parents = new Int32Array(bones.length);
    for (let bone = 0; bone < bones.length; bone++) {
      const { parent, transformOrder } = bones[bone];
      this.parents[bone] = parent;
      if (parent !== NO_BONE) children[parent].push(bone);
      if (bone > 0 && transformOrder < bones[bone - 1].transformOrder) isSorted = false;
      sorted.push(bone);
    }
    if (!isSorted) sorted.sort((a, b) => bones[a].transformOrder - bones[b].transformOrder);
    sorted.forEach((bone) => this.#orders[+bones[bone].afterPhysics].push(bone));
    this.children = children;
    this.sorted = sorted;
    this.#bones = bones;
  }

  /** Returns the bones that are evaluated before physics, or those after it, in their order. */
  order(afterPhysics: boolean): readonly number[] {
    return this.#orders[+afterPhysics];
  }

  /** Returns the bone, its parent, and so on up to a root. */
  lineage(bone: number): number[] {
    const line = [];
    for (; bone !== NO_BONE; bone = this.#bones[bone].parent) line.push(bone);
    return line;
  }

  /** Returns these bones and all below them, each once. Those of one bone come with parents before their children. */
  subtrees(tops: readonly number[]): number[] {
    // The set grows as it is read.
    const found = new Set(tops);
    for (const bone of found) for (const child of this.children[bone]) found.add(child);
    return [...found];
  }

  /**
   * Returns a search for the first bone of a lineage that passes the test, or `NO_BONE`. All its calls take linear
   * time.
   */
  searchUp(test: (bone: number) => boolean): (bone: number) => number {
    const known = new Map([[NO_BONE, NO_BONE]]);
    return (bone) => {
      const passed = [];
      for (; !known.has(bone) && !test(bone); bone = this.parentOf(bone)) passed.push(bone);
      const found = known.get(bone) ?? bone;
      for (const below of passed) known.set(below, found);
      return found;
    };
  }

  parentOf(bone: number): number {
    return this.#bones[bone]?.parent ?? NO_BONE;
  }

  planChain(ik: IkDef): ChainPlan {
    const known = this.#plans.get(ik);
    if (known) return known;
    const { parents, children } = this;
    const links = ik.links.map(({ bone }) => bone);
    const linkBones = new Set(links);
    const moved = [...linkBones].filter((link) => {
      let above = parents[link];
      while (above !== NO_BONE && !linkBones.has(above)) above = parents[above];
      return above === NO_BONE;
    });
    // The list grows as it is read, which puts parents before their children.
    for (let i = 0; i < moved.length; i++) children[moved[i]].forEach((child) => moved.push(child));

    // This set too grows as it is read, until it holds every ancestor.
    const needed = new Set(links).add(ik.effector);
    needed.forEach((bone) => bone !== NO_BONE && needed.add(parents[bone]));
    const spine = moved.filter((bone) => needed.has(bone));
    if (!spine.includes(ik.effector)) spine.push(ik.effector);
    const branches = moved.filter((bone) => !needed.has(bone));
    const plan = { spine, branches, spineStarts: links.map((bone) => spine.indexOf(bone)) };
    this.#plans.set(ik, plan);
    return plan;
  }

  /**
   * Returns the bones that must be evaluated again when another changes. Those of a bone are in `list`, from its entry
   * in `starts` to the next.
   */
  dependents(): { readonly list: readonly number[]; readonly starts: readonly number[] } {
    const bones = this.#bones;
    const { children } = this;
    /** For each bone that has any, its dependents beyond its children. */
    const others = new Array<number[] | undefined>(bones.length);
    const add = (bone: number, dependent: number): unknown => (others[bone] ??= []).push(dependent);
    const turn = new Int32Array(bones.length);
    this.#orders[0].concat(this.#orders[1]).forEach((bone, position) => (turn[bone] = position));

    // A chain is solved as a whole when its goal's turn comes, which evaluates all that it moves once more.
    const firstTurn = turn.slice();
    const lastTurn = turn.slice();
    bones.forEach(({ ik }, goal) => {
      if (!ik) return;
      const { spine, branches } = this.planChain(ik);
      spine.concat(branches).forEach((bone) => {
        add(bone, goal);
        add(goal, bone);
        firstTurn[bone] = Math.min(firstTurn[bone], turn[goal]);
        lastTurn[bone] = Math.max(lastTurn[bone], turn[goal]);
      });
    });

    for (let bone = 0; bone < bones.length; bone++) {
      const { parent, append } = bones[bone];
      if (append) add(append.source, bone);
      // A bone that reads one solved later must find it as a frame starts it, so that one is solved again too.
      if (parent !== NO_BONE && lastTurn[parent] > firstTurn[bone]) add(bone, parent);
      if (append && lastTurn[append.source] > firstTurn[bone]) add(bone, append.source);
    }

    const list: number[] = [];
    const starts = [0];
    for (let bone = 0; bone < bones.length; bone++) {
      const dependents = others[bone] ? children[bone].concat(others[bone] as number[]) : children[bone];
      for (let i = 0; i < dependents.length; i++) list.push(dependents[i]);
      starts.push(list.length);
    }
    return { list, starts };
  }

  /**
   * Returns the bones that follow simulated ones on screen, through their parent or their append source, in order.
   * A simulated bone that another appends from is listed as `~bone`.
   *
   * @param rigging The bits of `Rigging` for each bone.
   */
  followers(rigging: Uint8Array): number[] {
    const { sorted } = this;
    const isMoved = new Uint8Array(sorted.length);
    const follows = (bone: number): boolean =>
      bone !== NO_BONE && (isMoved[bone] | (rigging[bone] & Rigging.simulated)) !== 0;
    const followers = [];
    for (let i = 0; i < sorted.length; i++) {
      const bone = sorted[i];
      const { parent, append, afterPhysics } = this.#bones[bone];
      if (append && rigging[append.source] & Rigging.simulated) followers.push(~append.source);
      if (afterPhysics || rigging[bone] || !(follows(parent) || (append && follows(append.source)))) continue;
      isMoved[bone] = 1;
      followers.push(bone);
    }
    return followers;
  }
}
