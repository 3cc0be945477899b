import type { JsonObject } from "../../base/json.js";
import { batchInput, batchOutput } from "./batch.js";
import { cassette } from "./cassette.js";
import { har } from "./har.js";
import type { Importer } from "./importer.js";
import { litellm } from "./litellm.js";
import { plainLog } from "./plain-log.js";
import { resultRows } from "./result-rows.js";
import type { Source } from "./source.js";

export const IMPORTERS: Importer[] = [har, cassette, resultRows, litellm, plainLog, batchInput, batchOutput];

export const importerOf = ({ importer }: Pick<Source, "importer">) =>
  IMPORTERS.find(({ name }) => name === importer);

export const rowImporterOf = (line: JsonObject) => IMPORTERS.find(({ rows }) => rows?.recognises(line))?.rows;
