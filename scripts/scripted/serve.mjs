/** `npm run vendor`: serves the scripted vendor on 127.0.0.1, and prints its base URL as the first line. */
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Command, Option } from "commander";
import { listenOnLoopback } from "../../dist/base/loopback.js";
import { APIS } from "../../dist/formats/wire/apis.js";
import { BUGS } from "./bugs.mjs";
import { NARROW_BUGS } from "./narrow-bugs.mjs";
import { refusal, respond } from "./vendor.mjs";

const bugs = { ...BUGS, ...NARROW_BUGS };
const program = new Command("npm run vendor --")
  .description("Serves a synthetic model through chat completions, Messages and Responses.")
  .addOption(new Option("--bug <name>", "give the server this one bug").choices(Object.keys(bugs)))
  .option("--port <number>", "the port (default: any free one)", Number)
  .parse();
const { bug: bugName, port = 0 } = program.opts();
const bug = { models: ["scripted-model"], ...bugs[bugName] };

async function answer(request) {
  try {
    return respond(APIS, bug, { url: request.url, body: JSON.parse((await text(request)) || "{}") });
  } catch (error) {
    return refusal(400, `the scripted vendor cannot read this request: ${error.message}`);
  }
}

const server = createServer(async (request, response) => {
  const { status = 200, headers, body } = await answer(request);
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(body);
});
const origin = await listenOnLoopback(server, port).catch(({ message }) => program.error(message));
console.log(`${origin}/v1`);
const api = bug.api ? ` --api ${bug.api}` : "";
console.error(`Check it from another terminal: vendortrace verify --base-url ${origin}/v1${api}`);
