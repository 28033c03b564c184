// The package's main entry imports without file extensions, which Node refuses. Its bundle loads anywhere, but has no types.
declare module "quickhull3d/dist/quickhull3d.js" {
  /** The triangles of the hull, in the order that makes cross products point out. */
  export default function quickHull(points: readonly (readonly number[])[]): [number, number, number][];
}
