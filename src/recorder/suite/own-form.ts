/** Rows that are written in one API's own form, which their key `api` names. */

import { API_NAMES, type ApiName } from "../../formats/trace/format.js";
import { APIS } from "../../formats/wire/apis.js";
import type { Layout } from "./columns.js";
import type { Row } from "./row.js";

/** The chat API in whose own form a row is written. A dataset may use a column `api` for something else. */
export function apiNamedBy({ fields }: Row): ApiName | undefined {
  const api = API_NAMES.find((name) => APIS[name].turnsKey && fields.get("api") === JSON.stringify(name));
  return api && fields.has(APIS[api].turnsKey ?? "") ? api : undefined;
}

/** The layout of a row in an API's own form, where keys such as `system` and `input` belong to the request. */
export function ownFormLayout(row: Row): Layout | undefined {
  const api = apiNamedBy(row);
  const [id, subset] = ["id", "subset"].map((key) => (row.fields.has(key) ? key : undefined));
  return api && { messages: APIS[api].turnsKey, id, subset, lettered: [], rivals: [] };
}
