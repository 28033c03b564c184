/**
 * Refuses data that has a known loader's name and another shape, as that of a fork or of another version may.
 *
 * @param lists For each list that the data must have, the fields that its items must have.
 */
export function checkLists(subject: string, data: object, lists: Readonly<Record<string, readonly string[]>>): void {
  const refuse = (missing: string): never => {
    throw new TypeError(`${subject} has no ${missing}, so it comes from a loader or a version that is not known.`);
  };
  for (const [name, fields] of Object.entries(lists)) {
    const list = (data as Record<string, unknown>)[name];
    if (!Array.isArray(list)) return refuse(`list ${name}`);
    list.forEach((item: Record<string, unknown> | undefined, i) => {
      const missing = fields.find((field) => item?.[field] === undefined);
      if (missing) refuse(`${name}[${i}].${missing}`);
    });
  }
}
