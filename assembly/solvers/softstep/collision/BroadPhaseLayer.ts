import { List, newList } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { splat } from "../../../math/floats";
import { Vec3 } from "../../../math/vec3";
import { Tree } from "../../../geometry/Tree";
import { Collider } from "../../../body/Collider";

/** A search that finds more colliders than this is wide. A search in a dense pile finds about a quarter as many. */
const WIDE_SEARCH = 128;

/**
 * The wide searches of one step may find `BUDGET` colliders in a layer, and `BUDGET_EACH` more for each that it holds.
 * That is enough for 500 shapes on one spot, and for 16 floors or triggers that each cover everything.
 */
const BUDGET = 1 << 18;
const BUDGET_EACH = 16;

/** A broad-phase layer: the colliders of one `Motion`, and a tree of their fat bounds. */
@unmanaged
export class BroadPhaseLayer {
  colliders: List<Collider>;
  /**
   * How many more colliders wide searches may find in this step. It keeps a heap on one spot from taking quadratic
   * time.
   */
  private budget: i32;
  private tree: Tree;
  private found: List<i32>;
  /**
   * The number of moves since the tree was built. After one for each collider, a rebuild costs less than its loose
   * bounds.
   */
  private moves: i32;

  static create(): BroadPhaseLayer {
    const layer = Memory.allocate<BroadPhaseLayer>();
    layer.colliders = newList<Collider>();
    layer.tree = Tree.create();
    layer.found = newList<i32>();
    return layer;
  }

  release(): void {
    this.colliders.release();
    this.tree.release();
    this.found.release();
    Memory.release(this);
  }

  @inline get isStale(): bool {
    return this.moves >= this.colliders.length;
  }

  invalidate(): void {
    this.moves = i32.MAX_VALUE;
  }

  resetBudget(): void {
    this.budget = BUDGET + BUDGET_EACH * this.colliders.length;
  }

  /** Gives the tree a collider's new fat bounds. */
  move(collider: Collider): void {
    if (this.isStale) return;
    this.tree.move(collider.proxyId, collider.fatBounds);
    this.moves++;
  }

  /**
   * Appends the ids of the colliders that a box meets as it moves. A wide search that is over budget appends none,
   * since which ones it met first would depend on the shape of the tree.
   *
   * @returns Whether the search ran out of budget.
   */
  find(lower: Vec3, upper: Vec3, move: Vec3, ids: List<i32>): bool {
    if (!this.colliders.length) return false;
    if (this.isStale) this.build();
    const half = (upper - lower) * splat(0.5);
    const found = this.found;
    const maxFound = this.budget > 0 ? i32.MAX_VALUE : WIDE_SEARCH;
    if (move.xyz().any()) this.tree.findOnPath(lower + half, move, half, found, maxFound);
    else this.tree.findInBox(lower, upper, found, maxFound);
    if (found.length > maxFound) return true;
    if (found.length > WIDE_SEARCH) this.budget -= found.length;
    for (let i = 0; i < found.length; i++) ids.push(this.colliders[found[i]].id);
    return false;
  }

  private build(): void {
    this.moves = 0;
    this.tree.items.resize(this.colliders.length);
    for (let i = 0; i < this.colliders.length; i++) {
      const collider = this.colliders[i];
      collider.proxyId = i;
      this.tree.items[i].set(collider.fatBounds);
    }
    this.tree.build();
  }
}
