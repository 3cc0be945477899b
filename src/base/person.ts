/** One key for all spellings of a reviewer's name: "Ann" and "ann" are no two opinions. */
export const personOf = (name: string) => name.normalize().trim().replace(/\s+/g, " ").toLowerCase();

export const isSamePerson = (a = "", b = "") => personOf(a) === personOf(b);
