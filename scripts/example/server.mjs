import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { bodyOf, WRITERS } from "../scripted/responses.mjs";

const keyOf = ({ model, stream, stream_options, ...rest }) => JSON.stringify(rest);
const tokensIn = (value) => Math.ceil(JSON.stringify(value).length / 4);
const dieFor = (text) => createHash("sha256").update(text).digest().readUInt16BE() / 65536;

/** Serves a scripted vendor on loopback as an OpenAI-compatible endpoint that streams. */
export async function serve(name, script, cases) {
  const labelsOf = new Map(cases.map(({ body, labels }) => [keyOf(JSON.parse(body)), labels]));
  const turns = new Map();
  const server = createServer(async (incoming, response) => {
    const request = await json(incoming);
    const key = keyOf(request);
    const { loop, attempt } = turns.get(key) ?? { loop: 1, attempt: 1 };
    // The later steps of live turns are in no suite.
    const labels = labelsOf.get(key) ?? { id: key, feature: "live turn" };
    const reply = script({ labels, request }, dieFor(`${name} ${labels.id} ${loop}`), attempt);
    turns.set(key, reply.status === 429 ? { loop, attempt: attempt + 1 } : { loop: loop + 1, attempt: 1 });

    response.sendDate = false;
    if (reply.error) {
      response.writeHead(reply.status, { "content-type": "application/json", "retry-after": "0" });
      return response.end(JSON.stringify({ error: { message: reply.error } }));
    }
    if (reply.scripted) {
      await sleep(reply.ms / 10);
      return response.end(bodyOf(WRITERS.openai(reply.scripted, request.stream)));
    }
    await stream(response, request, reply, reply.ms * (0.7 + dieFor(`${key} ${loop}`) ** 3));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, close: () => server.close() };
}

async function stream(response, request, reply, ms) {
  const { text, calls, reasoning = "Let me see what is asked." } = reply;
  const send = (delta, finish_reason, usage) =>
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }], usage })}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  await sleep(ms);
  send({ role: "assistant", reasoning_content: reasoning });
  await sleep(ms * 2);
  if (reply.isCut) return response.end();

  const tool_calls = calls?.map(([name, args], index) => ({
    index,
    id: `call_${index}`,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const seen = request.messages.map((message) =>
    reply.dropsHistory ? { ...message, reasoning_content: undefined } : message,
  );
  const usage = {
    prompt_tokens: tokensIn([seen, request.tools]),
    completion_tokens: tokensIn([reasoning, text, calls]),
  };
  send({ content: text, tool_calls }, calls ? "tool_calls" : "stop", usage);
  response.end("data: [DONE]\n\n");
}
