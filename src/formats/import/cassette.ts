import type { Importer } from "./importer.js";

const YAML_PREAMBLE = /^(---|#|%|version:|recorded_with:|\s*$)/;
const JSON_START =
  /^\{\s*("(version|recorded_with)"\s*:[^,]+,\s*)?"(http_)?interactions"\s*:\s*\[\s*\{\s*("id"\s*:\s*\d+,\s*)?"(request|response|recorded_at)"/;

/** The cassettes of vcrpy, Ruby's VCR and go-vcr, in YAML or JSON. */
export const cassette: Importer = {
  name: "VCR cassette",
  recognises(head) {
    const first = head.split("\n", 50).find((line) => !YAML_PREAMBLE.test(line));
    return /^(http_)?interactions:/.test(first ?? "") || JSON_START.test(head);
  },
  async *exchangesIn(chunks) {
    yield* (await import("./cassette-entries.js")).cassetteEntries(chunks);
  },
};
