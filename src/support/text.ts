/** Quotes text from a file so that it cannot act as markup in a page, or as a control code in a terminal. */
export function quote(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${text.replace(/[\p{Cc}\p{Bidi_Control}<>&"]/gu, escape)}"`;
}

/** Returns the message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
