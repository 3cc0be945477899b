/** The cases that go on from the vendor's own replies: `agent_loop` and `prompt_cache`. */

import type { JsonObject } from "../../../base/json.js";
import type { Case, Step } from "../case.js";
import { ASK_FOR_CODE_WORD, dictateCall, dictateText, fillerSentences, THINGS } from "./prompt-text.js";

export const liveTurnCases = (): Case[] => [
  agentLoop("agent_loop/whole", "BADGER", false),
  agentLoop("agent_loop/streamed", "CANYON", true),
  promptCache(),
];

const LONG_RESULT_LINES = 2000;

const TOOLS = { list_folder: "Lists the files in a folder.", read_file: "Gives the text of a file." };

type Round = [tool: keyof typeof TOOLS, path: string];

const FIRST_ROUND: Round = ["read_file", "plan.txt"];
/** Each later call, after the result of the call before it. */
const laterRounds = (word: string): [result: string, ...Round][] => [
  [`The code word is ${word}.`, "list_folder", "shop"],
  ["orders.txt stock", "read_file", "shop/orders.txt"],
  ["Three lamps were ordered.", "list_folder", "shop/stock"],
  ["prices.txt items.txt", "read_file", "shop/stock/prices.txt"],
  ["A lamp costs 12.", "read_file", "shop/stock/items.txt"],
];

const expecting = (expect: JsonObject) => ({ expect, model_may_miss: true });
const expectingCall = (...[name, path]: Round) => expecting({ calls: [{ name, arguments: { path } }] });

/** Either tool gets this result, so that one wrong call does not end the conversation. */
const resultsOf = (text: string) => Object.fromEntries(Object.keys(TOOLS).map((name) => [name, text]));

/** Six rounds of calls, of which each result dictates the next. The last result is long. */
function agentLoop(id: string, word: string, stream: boolean): Case {
  const sendsReplyBack = { control: id, differs_by: "the server's own reply in the history" };
  const rounds = laterRounds(word).map(
    ([result, name, path], index): Step => ({
      results: resultsOf(`${result}\n\nYour next step:\n${dictateCall(name, { path })}`),
      labels: { ...expectingCall(name, path), ...(index === 0 && sendsReplyBack) },
    }),
  );
  const lines = Array.from({ length: LONG_RESULT_LINES }, (_, i) => THINGS[i % THINGS.length]);
  const longResult: Step = {
    results: resultsOf(`${lines.join("\n")}\n\nCall nothing more. ${dictateText("All files are read")}`),
    labels: expecting({
      calls: [],
      contains: "All files are read",
      prompt_tokens: { above: `${id}#${rounds.length + 1}`, by: LONG_RESULT_LINES },
    }),
  };
  // A server that drops the oldest turns loses the long result here. The bound is low, because a template may
  // rightly drop the earlier reasoning at a new user turn.
  const stillHoldsResult = { above: `${id}#4`, by: LONG_RESULT_LINES / 2 };
  const question: Step = {
    user: `Use no tool. ${ASK_FOR_CODE_WORD}`,
    labels: expecting({ contains: word, prompt_tokens: stillHoldsResult }),
  };

  const parameters = { type: "object", properties: { path: { type: "string" } }, required: ["path"] };
  const tools = Object.entries(TOOLS).map(([name, description]) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  const [name, path] = FIRST_ROUND;
  const task = "I have written your next step at the end of each tool result. Follow it, one call at a time.";
  const messages = [{ role: "user", content: `${task}\n${dictateCall(name, { path })}` }];
  return {
    labels: { id, feature: "agent_loop", ...expectingCall(name, path) },
    body: JSON.stringify({ messages, tools, stream }),
    steps: [...rounds, longResult, question],
  };
}

/** Hosted APIs cache no prefix under 1,024 tokens, and this one still fits a window of 2,048. */
const CACHED_PREFIX_TOKENS = 1300;

function promptCache(): Case {
  const [first, second] = ["The first boat is red", "A second cart is green"];
  const messages = [
    { role: "system", content: `Here is some reading. ${fillerSentences(CACHED_PREFIX_TOKENS).join(" ")}` },
    { role: "user", content: dictateText(first) },
  ];
  return {
    labels: { id: "prompt_cache/prefix", feature: "prompt_cache", ...expecting({ contains: first }) },
    body: JSON.stringify({ messages }),
    steps: [
      { user: dictateText(second), labels: expecting({ cached: true, contains: second, lacks: first }) },
    ],
  };
}
