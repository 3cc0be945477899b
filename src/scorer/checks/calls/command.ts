import { asObject, type Json, type JsonObject } from "../../../base/json.js";
import { clip } from "../../../base/text.js";

const SHELL = /^(\/bin\/|\/usr\/bin\/)?(bash|sh|zsh)$/;
const WHOLE_COMMAND = /^(ls|cat|git|npm|npx|cd|cp|mv|rm|mkdir|chmod|chown|find|grep|curl|wget|pip) /;

/** What is wrong with a `command` list that has met its schema: words merged into one element cannot be run. */
export function commandFlaw(parameters: JsonObject, args: Json): string | undefined {
  const declared = asObject(asObject(parameters.properties).command);
  const { command } = asObject(args);
  if (declared.type !== "array" || asObject(declared.items).type !== "string" || !Array.isArray(command)) {
    return undefined;
  }
  const words = command.map(String);
  if (words.length === 0) return "/command must name a program, got []";
  if (isShellInvocation(words)) return undefined;
  const merged = words.find((word) => (words.length === 1 ? word.includes(" ") : WHOLE_COMMAND.test(word)));
  return merged && `/command must have one word in each element, got ${JSON.stringify(clip(merged, 60))}`;
}

function isShellInvocation([program = "", ...rest]: string[]): boolean {
  const option = rest.find((word) => word !== "-l" && word !== "--login");
  return rest.length >= 2 && SHELL.test(program) && (option === "-c" || option === "-lc");
}
