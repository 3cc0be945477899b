import type { Attachment, CaseView, Message } from "../../commands/review/protocol.js";
import { count, h } from "./dom.js";
import type { Passages } from "./passages.js";

function isLong({ text, calls }: Message): boolean {
  const all = [text, ...calls.map((call) => call.arguments)].map((passage) => passage.text).join("\n");
  return all.length > 900 || all.split("\n").length > 16;
}

export function bodyOf({ text, calls, attachments = [] }: Message, passages: Passages): HTMLElement {
  return h(
    "div",
    {},
    text.text
      ? passages.add(text)
      : calls.length + attachments.length === 0 && h("p", { className: "quiet" }, "(empty)"),
    ...calls.map((call) =>
      h(
        "div",
        { className: "call" },
        call.number !== undefined && h("small", {}, `call ${call.number}: `),
        h("b", {}, call.name),
        passages.add(call.arguments),
      ),
    ),
  );
}

function attachmentOf({ kind, dataUrl }: Attachment): HTMLElement {
  return dataUrl
    ? h("img", { src: dataUrl, alt: "Attached image" })
    : h("p", { className: "attachment" }, `Attachment, not shown: ${kind}`);
}

/** Shows the user's last message, the last message of all, and the reference. The rest is folded. */
export function contextOf(
  context: CaseView["contexts"][number],
  isOnly: boolean,
  passages: Passages,
): HTMLElement {
  const { replies, messages, tools, references } = context;
  const turns = messages.map((message) =>
    h(
      "div",
      {},
      h("h3", {}, message.role, message.answers && ` · answers ${message.answers}`),
      h("div", { className: isLong(message) ? "fold" : "" }, bodyOf(message, passages)),
      ...(message.attachments ?? []).map(attachmentOf),
    ),
  );
  const folded = (summary: string, children: HTMLElement[]) =>
    children.length > 0 && h("details", {}, h("summary", {}, summary), ...children);
  const foldedTurns = (from: number, to: number, noun: string) => {
    const attached = messages.slice(from, to).flatMap(({ attachments = [] }) => attachments).length;
    const summary = count(to - from, noun) + (attached > 0 ? `, with ${count(attached, "attachment")}` : "");
    return folded(summary, turns.slice(from, to));
  };
  const last = messages.length - 1;
  const asked = messages.findLastIndex(({ role }) => role === "user");
  const question = asked < 0 ? last : asked;
  return h(
    "section",
    { className: "context" },
    !isOnly && h("h2", {}, `Request for ${replies.join(", ")}`),
    folded(
      count(tools.length, "tool"),
      tools.map((tool) => h("pre", {}, tool)),
    ),
    foldedTurns(0, question, "earlier message"),
    turns[question],
    foldedTurns(question + 1, last, "more message"),
    question < last && turns[last],
    ...references.map((each) =>
      h("div", { className: "reference" }, h("h3", {}, "Reference"), passages.add(each)),
    ),
  );
}

/** Adds a button to each long message, because a hidden scroll bar would not show that there is more. */
export function offerUnfolding(root: HTMLElement, unfold: () => void): void {
  for (const fold of root.querySelectorAll(".context > div > .fold")) {
    if (fold.scrollHeight <= fold.clientHeight) continue;
    const button = h("button", { className: "unfold", onclick: unfold }, "Whole message", h("kbd", {}, "f"));
    fold.previousElementSibling?.append(button);
  }
}
