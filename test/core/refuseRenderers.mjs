// A hook for Node's loader, which fails any import of a renderer or of its adapter.
export async function resolve(specifier, context, next) {
  if (/^(@babylonjs|babylon-mmd)\/|\/babylon\//.test(specifier)) throw new Error(`Refused to import ${specifier}`);
  return next(specifier, context);
}
