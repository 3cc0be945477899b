import { isProbe } from "../../formats/labels/check-types.js";
import type { ApiName, Labels } from "../../formats/trace/format.js";

export interface Case {
  labels: Labels;
  /** An OpenAI chat request without its model, as minified JSON text: parsing would reorder its keys. */
  body: string;
  /** Set where the body is instead a request of this API, as it was recorded. */
  api?: ApiName;
}

export interface Suite {
  name: string;
  cases: Case[];
}

/** Whether the case tests its own fields, which no option may then override. */
export const keepsOwnFields = ({ labels }: Case) => isProbe(labels) || labels.feature !== undefined;
