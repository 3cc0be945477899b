import { expectationOf } from "../../formats/labels/expectation.js";
import type { Prompt } from "../../formats/wire/prompt.js";
import type { Written } from "../checks/calls/written.js";
import type { Exchange } from "../checks/check.js";
import type { Inquiry } from "./sample.js";

/** The first few words of a reply show nothing about the model. In characters. */
const LEAST_TELLING_LENGTH = 40;

export function inquiryOf({ case: labels, prompt, reply }: Exchange, written: Written | undefined): Inquiry {
  const { control, differs_by, clients, model_may_miss, follow_up } = labels;
  const { prompt_tokens, ...ofReply } = expectationOf(labels) ?? {};
  const dictated = [ofReply.contains ?? []].flat();
  const text = reply.reasoning + reply.answer;
  // A cap may end a correct model's reasoning or answer before it comes to the dictated text.
  const hadRoom =
    reply.ending === "length"
      ? text.length > Math.max(LEAST_TELLING_LENGTH, dictated.join("").length) && !sharesWords(text, prompt)
      : reply.answer;
  return {
    ...{ control, differs_by, clients, model_may_miss, follow_up },
    judgesReply: Object.keys(ofReply).length > 0,
    lacksText: (hadRoom && !dictated.every((each) => text.includes(each))) || undefined,
    written: written?.values,
  };
}

/** A model that works uses some of the request's words, even in the start of its reasoning. */
function sharesWords(text: string, { turns }: Prompt): boolean {
  const asked = new Set(wordsOf(turns.at(-1)?.text ?? ""));
  return wordsOf(text).some((word) => asked.has(word));
}

const wordsOf = (text: string) => text.toLowerCase().match(/[a-z]{3,}|\p{Script=Han}/gu) ?? [];
