/** These make a page cross-origin isolated, which `shared` threading needs. Without them, `auto` picks `transfer`. */
export const ISOLATION_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
