export const MiB = 1 << 20;

/** Each is named in the message that refuses its input. `bench/limits.mjs` measures an input just under each. */
export const LIMITS = {
  lineBytes: 128 * MiB,
  responseBytes: 64 * MiB,
  jsonDepth: 200,
  /** Above the densest real reply, which is `responseBytes` of log-probabilities. */
  jsonValues: 16_000_000,
  jsonContainers: 3_200_000,
  jsonKeys: 500_000,
  /** Of another tool's log, or a JSON document. Taking one apart makes many copies of it. */
  entryBytes: 32 * MiB,
  entryTokens: 4_000_000,
  streamEvents: 500_000,
  /** As many deltas of a real tool call fill `responseBytes`. */
  parts: 250_000,
  calls: 10_000,
  /** Taking a text apart by words needs up to 240 bytes for a character. */
  gradedCharacters: 1_000_000,
  schemaCharacters: 500_000,
  /** For validating one value: by the characters of the schema and the value, and in all. */
  schemaStepsPerCharacter: 1000,
  schemaSteps: 100_000_000,
  /** Keywords within each other, through references too. Ajv compiles them recursively. */
  schemaDepth: 200,
  schemaErrors: 10_000,
  tableBytes: 32 * MiB,
  tableRows: 100_000,
  tableCells: 1_500_000,
  /** The YAML parser takes some 40 bytes for a character, and 500 for a token. */
  cassetteBytes: 8 * MiB,
  cassetteTokens: 1_000_000,
  /** A gzip file is taken for a bomb once it has unpacked to more than both of these. */
  gzipBytes: 256 * MiB,
  gzipRatio: 500,
  unreadableLines: 10_000,
} as const;

export function inMiB(bytes: number): string {
  return `${bytes / MiB} MiB`;
}
