let codes: Map<string, readonly number[]> | undefined;

/** Platforms decode Shift-JIS but cannot encode it, so the table comes from decoding every code once. */
function invertDecoder(): Map<string, readonly number[]> {
  const decoder = new TextDecoder("shift-jis");
  const table = new Map<string, readonly number[]>();
  const learn = (...code: number[]): void => {
    const character = decoder.decode(Uint8Array.from(code));
    if (character.length === 1 && character !== "\ufffd" && !table.has(character)) table.set(character, code);
  };
  for (let lead = 0; lead <= 0xfc; lead++) {
    const startsPair = (lead >= 0x81 && lead <= 0x9f) || lead >= 0xe0;
    if (!startsPair) learn(lead);
    else for (let trail = 0x40; trail <= 0xfc; trail++) learn(lead, trail);
  }
  return table;
}

export function encodeShiftJis(text: string): number[] {
  const table = (codes ??= invertDecoder());
  return [...text].flatMap((character) => {
    const code = table.get(character);
    if (!code) throw new RangeError(`"${character}" in "${text}" has no Shift-JIS code`);
    return code;
  });
}
