/** A control asks for the same value as its case, by a path without the step that may have changed it. */

import { asArray, isObject, type Json, type JsonObject } from "../../../base/json.js";
import { membersOf, objectText } from "../../../base/json-text.js";
import { expectationOf } from "../../../formats/labels/expectation.js";
import { messagesIn, turnsOf } from "../../../formats/wire/turns.js";
import type { Case } from "../case.js";
import { dictateCall, dictateText } from "./prompt-text.js";

/** Names a control on each case that can have one. Controls that are not yet cases are added as follow-ups. */
export function withControls(cases: Case[]): Case[] {
  const all = [...cases];
  const idByRequest = new Map(cases.map(({ body, labels }) => [body, labels.id]));
  // The loop also reaches the controls that it adds, as the whole reply of a call has a control of its own.
  for (const [index, testCase] of all.entries()) {
    const control = testCase.labels.control ? undefined : (asWholeReply(testCase) ?? asPlainText(testCase));
    if (!control) continue;
    if (!idByRequest.has(control.body)) {
      idByRequest.set(control.body, control.labels.id);
      all.push({ ...control, labels: { ...control.labels, follow_up: "control" } });
    }
    all[index] = { ...testCase, labels: { ...testCase.labels, control: idByRequest.get(control.body) } };
  }
  return all;
}

/** The control of a stream is the same request, not streamed. */
function asWholeReply({ labels, body, api }: Case): Case | undefined {
  const fields = membersOf(body);
  const { calls, contains, json } = expectationOf(labels) ?? {};
  if (api || fields.get("stream") !== "true" || !(calls || contains || json)) return undefined;
  fields.delete("stream");
  const expect = { ...(labels.expect as JsonObject), prompt_tokens: undefined };
  return { labels: { ...labels, id: `${labels.id}~whole`, expect }, body: objectText(fields) };
}

/** The control of a dictated call is plain text that dictates the same JSON, with no tools on offer. */
function asPlainText({ labels, body, api }: Case): Case | undefined {
  const { name = "", arguments: args = {} } = expectationOf(labels)?.calls?.[0] ?? {};
  const asked = turnsOf(messagesIn(membersOf(body))).at(-1)?.text;
  // A prompt that asks for more than this one call is harder for the model than its control would be.
  if (api || asked !== dictateCall(name, args)) return undefined;
  const values = Object.values(args);
  // Each value is looked for by itself, since a model may add a code fence or spaces.
  const expect = {
    contains: leavesOf(args).map((leaf) => JSON.stringify(leaf)),
    lacks: values.flatMap((value) =>
      typeof value === "string" ? [] : JSON.stringify(JSON.stringify(value)),
    ),
  };
  return {
    labels: { id: `${labels.id}~text`, feature: labels.feature, expect, model_may_miss: true },
    body: JSON.stringify({ messages: [{ role: "user", content: dictateText(JSON.stringify(args)) }] }),
  };
}

/** The values that hold no others. An empty list or object is one. */
function leavesOf(value: Json | undefined): (Json | undefined)[] {
  const children = isObject(value) ? Object.values(value) : asArray(value);
  return children.length > 0 ? children.flatMap(leavesOf) : [value];
}
