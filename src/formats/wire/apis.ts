import type { ApiName, Trace } from "../trace/format.js";
import { API_NAMES } from "../trace/format.js";
import { anthropic } from "./anthropic/api.js";
import type { Api } from "./api.js";
import { custom } from "./custom.js";
import { openai } from "./openai/api.js";
import { responses } from "./responses/api.js";
import { tgi } from "./tgi.js";

export const APIS: Record<ApiName, Api> = { openai, anthropic, responses, tgi, custom };

export const apiOf = ({ format = "openai" }: Pick<Trace, "format">) => APIS[format];

/** The chat API that a URL, or its path, belongs to. */
export function apiAt(url: string): ApiName | undefined {
  const path = url.replace(/[?#].*/s, "");
  return API_NAMES.find((name) => APIS[name].loggedPath?.test(path));
}
