/** The types by which the apps of one renderer know a model, a bone and a garment. */
export interface RendererTypes {
  readonly model: unknown;
  readonly bone: unknown;
  readonly garment: unknown;
}

/** The `RendererTypes` of each adapter that an app imports. An adapter adds its own, by augmenting this module. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- The adapters give it its members.
export interface Renderers {}

/** The types of the app's renderer, or a union if it has several. */
export type AnyRenderer = [keyof Renderers] extends [never] ? RendererTypes : Renderers[keyof Renderers];
