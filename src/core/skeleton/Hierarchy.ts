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

  constructor(bones: readonly BoneDef[]) {
    const children = bones.map((): number[] => []);
    bones.forEach(({ parent }, bone) => children[parent]?.push(bone));
    this.parents = new Int32Array(bones.map(({ parent }) => parent));
    this.children = children;
    this.sorted = [...bones.keys()].sort((a, b) => bones[a].transformOrder - bones[b].transformOrder);
    this.#bones = bones;
  }

  /** Returns the bones that are evaluated before physics, or those after it, in their order. */
  order(afterPhysics: boolean): number[] {
    return this.sorted.filter((bone) => this.#bones[bone].afterPhysics === afterPhysics);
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

  planChain({ links, effector }: IkDef): ChainPlan {
    const linkBones = new Set(links.map(({ bone }) => bone));
    const moved = [...linkBones].filter((link) => {
      let above = this.#bones[link].parent;
      while (above !== NO_BONE && !linkBones.has(above)) above = this.#bones[above].parent;
      return above === NO_BONE;
    });
    // The list grows as it is read, which puts parents before their children.
    for (const bone of moved) moved.push(...this.children[bone]);

    // This set too grows as it is read, until it holds every ancestor.
    const needed = new Set([...linkBones, effector]);
    for (const bone of needed) if (bone !== NO_BONE) needed.add(this.#bones[bone].parent);
    const spine = moved.filter((bone) => needed.has(bone));
    if (!spine.includes(effector)) spine.push(effector);
    return {
      spine,
      branches: moved.filter((bone) => !needed.has(bone)),
      spineStarts: links.map(({ bone }) => spine.indexOf(bone)),
    };
  }

  /** Returns, for each bone, the bones that must be evaluated again when it changes. */
  dependents(): number[][] {
    const dependents = this.children.map((children) => [...children]);
    const turn: number[] = [];
    [...this.order(false), ...this.order(true)].forEach((bone, position) => (turn[bone] = position));

    // A chain is solved as a whole when its goal's turn comes, which evaluates all that it moves once more.
    const [firstTurn, lastTurn] = [[...turn], [...turn]];
    this.#bones.forEach(({ ik }, goal) => {
      if (!ik) return;
      const { spine, branches } = this.planChain(ik);
      for (const bone of [...spine, ...branches]) {
        dependents[bone].push(goal);
        dependents[goal].push(bone);
        firstTurn[bone] = Math.min(firstTurn[bone], turn[goal]);
        lastTurn[bone] = Math.max(lastTurn[bone], turn[goal]);
      }
    });

    this.#bones.forEach(({ parent, append }, bone) => {
      if (append) dependents[append.source].push(bone);
      // A bone that reads one solved later must find it as a frame starts it, so that one is solved again too.
      if (parent !== NO_BONE && lastTurn[parent] > firstTurn[bone]) dependents[bone].push(parent);
      if (append && lastTurn[append.source] > firstTurn[bone]) dependents[bone].push(append.source);
    });
    return dependents;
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
