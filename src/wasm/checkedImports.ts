/** A frame of a stack trace in one of the kernel's functions, other than the containers and the allocator. */
const KERNEL_FRAME = /\bassembly\/(?!base\/)\S+/;

/** What the checked build of the kernel calls when an `assert` fails. The release build imports nothing. */
export function checkedImports(memoryOf: () => WebAssembly.Memory): WebAssembly.Imports {
  // An AssemblyScript string is UTF-16, and the word before it holds its size in bytes.
  const textAt = (address: number): string => {
    if (address === 0) return "An assert does not hold.";
    const { buffer } = memoryOf();
    const size = new DataView(buffer).getUint32(address - Uint32Array.BYTES_PER_ELEMENT, true);
    return new TextDecoder("utf-16le").decode(new Uint8Array(buffer, address, size));
  };
  const abort = (message: number, file: number, line: number): never => {
    const caller = KERNEL_FRAME.exec(new Error().stack ?? "")?.[0];
    throw new WebAssembly.RuntimeError(`${textAt(message)} (${textAt(file)}:${line}${caller ? `, in ${caller}` : ""})`);
  };
  return { env: { abort } };
}
