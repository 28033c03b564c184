// VMD's first format differs from the second in its signature, and in the width of the model's name.

export const FIRST_VMD_SIGNATURE = "Vocaloid Motion Data file";
const SECOND_SIGNATURE = "Vocaloid Motion Data 0002";

/** Where the header ends in each format. The model's name is its last field. */
const HEADER_BYTES = { first: 40, second: 50 };

/** Returns a file of VMD's first format in the second, and any other file as it is. */
export function inSecondVmdFormat(file: Uint8Array): Uint8Array {
  const signature = String.fromCharCode(...file.subarray(0, FIRST_VMD_SIGNATURE.length));
  if (signature !== FIRST_VMD_SIGNATURE || file.length < HEADER_BYTES.first) return file;
  const converted = new Uint8Array(file.length + HEADER_BYTES.second - HEADER_BYTES.first);
  converted.set(file.subarray(0, HEADER_BYTES.first));
  converted.set(new TextEncoder().encode(SECOND_SIGNATURE));
  converted.set(file.subarray(HEADER_BYTES.first), HEADER_BYTES.second);
  return converted;
}
