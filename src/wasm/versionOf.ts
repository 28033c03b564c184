/** The stamp that the build gave a kernel, to compare with `KERNEL_VERSION`. Undefined for any other module. */
export function versionOf(module: WebAssembly.Module): string | undefined {
  const stamp = WebAssembly.Module.customSections(module, "yuremono").at(0);
  return stamp && new TextDecoder().decode(stamp);
}
