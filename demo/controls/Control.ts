/** An input of the panel. An `input` event from within its element tells that the value has changed. */
export interface Control<Value> {
  /** Stands beside the name. */
  readonly element: HTMLElement;
  /** Stands under it, across the panel. */
  readonly extra?: HTMLElement;
  readonly value: Value;
}

/** A new element. Strings among its children are only ever text. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
