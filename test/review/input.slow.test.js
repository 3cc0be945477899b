import { describe, expect, test } from "vitest";
import { folder, lacks } from "../support/index.js";
import { call } from "../support/traces.js";
import { logOf, serve, tracesOf } from "./support.js";
import { inChromium } from "./tab.js";

const PHONE = { viewport: { width: 375, height: 600 }, hasTouch: true, isMobile: true };
const long = (word) => `${word}\n`.repeat(60);
const LONG = { acme: [long("Yes")], zenith: [long("No")] };

async function started({
  replies = { acme: ["Yes", "Yes 2"], zenith: ["No", "No 2"] },
  criteria = 1,
  ...rest
} = {}) {
  const names = ["correctness", "clarity", "safety"].slice(0, criteria);
  const cwd = folder({
    "traces/run.jsonl": tracesOf(replies, rest),
    "c.json": JSON.stringify({ scale: { min: 0, max: 10 }, criteria: names.map((name) => ({ name })) }),
  });
  const logged = () => logOf(cwd).flatMap(({ type, value }) => (type === "score" ? [value] : []));
  return { server: await serve(cwd, "--criteria", "c.json"), logged };
}

describe.skipIf(lacks.chromium)("the review page", () => {
  const enter = inChromium();

  /** Stops the page's clock, so that a busy machine cannot stretch the time between two keys. */
  async function enterFrozen(...seat) {
    const tab = await enter(...seat);
    await tab.page.evaluate(() => {
      window.now = 0;
      performance.now = () => window.now;
    });
    return { ...tab, pause: () => tab.page.evaluate(() => (window.now += 1500)) };
  }

  describe("puts a score where it was meant", () => {
    test("a key that is tapped twice scores one reply", async () => {
      const tab = await enterFrozen((await started()).server, "first");
      await tab.press("4", "4");
      expect(await tab.given()).toEqual(["4"]);
      await tab.sees("#notice", "too soon");
      await tab.pause();
      await tab.press("4");
      expect(await tab.given()).toEqual(["4", "4"]);
    });

    test("10 is one score, and 1 and 0 with a pause are two", async () => {
      const tab = await enterFrozen((await started({ criteria: 3 })).server, "first");
      await tab.press("1", "0", "1");
      await tab.pause();
      await tab.press("0", "1", "0", "7", "7");
      await tab.saved();
      await tab.page.reload();
      await tab.sees("#done", "1 of 2");
      await expect.poll(tab.given).toEqual(["10", "1", "0", "10", "7", "7"]);
    });

    test("a double click gives the score, and a later click clears it", async () => {
      const { server, logged } = await started();
      const tab = await enterFrozen(server, "first");
      await tab.step("Yes", "4").dblclick();
      await tab.saved();
      expect(logged()).toEqual([4]);
      await tab.pause();
      await tab.step("Yes", "4").click();
      await tab.saved();
      expect(logged()).toEqual([4, null]);
    });

    test("a double tap on a phone, and a key for a reply out of sight, score nothing unread", async () => {
      const { server, logged } = await started({ replies: LONG });
      const tab = await enterFrozen(server, "first", PHONE);
      const step = tab.page.getByRole("button", { name: "4", exact: true }).first();
      await step.evaluate((button) => button.scrollIntoView({ block: "end" }));
      const box = await step.boundingBox();
      for (const _ of [1, 2]) await tab.page.touchscreen.tap(box.x + 5, box.y + 5);
      await tab.saved();
      expect(await step.boundingBox()).toEqual(box);
      await tab.press("7");
      await tab.sees("#notice", "out of sight");
      expect(logged()).toEqual([4]);
      await tab.press("7");
      await tab.saved();
      expect(logged()).toEqual([4, 7]);
    });

    test("nothing that is typed while the server hangs lands on the next case", async () => {
      const { server, logged } = await started();
      const tab = await enter(server, "first");
      server.child.kill("SIGSTOP");
      await tab.press("j");
      await tab.page.keyboard.type("52x");
      await tab.sees("#saving", "Waiting");
      await tab.sees("#notice", "Nothing was entered");
      server.child.kill("SIGCONT");
      await tab.sees("#title", "Case 2");
      await tab.press("3");
      await tab.saved();
      expect([logged(), await tab.given()]).toEqual([[3], ["3"]]);
    });
  });

  test("tells of attachments, and of the call that each result answers", async () => {
    const image = { type: "image_url", image_url: { url: "https://images.test/a.png" } };
    const calls = [
      call({ city: "Oslo" }, "get_weather", "id_a"),
      call({ city: "Acme" }, "get_weather", "id_b"),
    ];
    const messages = [
      { role: "user", content: [{ type: "text", text: "Where is this?" }, image] },
      { role: "assistant", tool_calls: calls },
      ...["id_b", "id_a", "id_c"].map((tool_call_id) => ({ role: "tool", tool_call_id, content: "Rain." })),
      { role: "user", content: [{ type: "input_audio" }] },
    ];
    const bodies = [];
    const { page, sees } = await enter((await started({ request: { messages } })).server, "first", {
      bodies,
    });
    await sees("summary", "5 earlier messages, with 1 attachment");
    const texts = (selector) => page.locator(selector).allTextContents();
    expect(await texts(".attachment")).toEqual([
      "Attachment, not shown: image",
      "Attachment, not shown: audio",
    ]);
    expect(await texts(".call small")).toEqual(["call 1: ", "call 2: "]);
    expect((await texts(".context h3")).slice(2, 5)).toEqual([
      'tool · answers call 2: get_weather { "city": "[name]" }',
      'tool · answers call 1: get_weather { "city": "Oslo" }',
      "tool · answers no call of this conversation",
    ]);
    expect(bodies.join()).not.toContain("id_a");
  });

  test.each([
    ["a phone", PHONE],
    ["a laptop", { viewport: { width: 1000, height: 600 } }],
  ])(
    "leaves a third of the screen of %s to the reply, with three criteria from 0 to 10",
    async (_, device) => {
      const { page } = await enter((await started({ replies: LONG, criteria: 3 })).server, "first", device);
      const passage = page.locator(".reply .passage").first();
      const { rows, width } = await passage.evaluate((text) => {
        text.scrollIntoView({ block: "center" });
        const x = text.getBoundingClientRect().x + 5;
        const hits = Array.from({ length: innerHeight }, (_, y) => document.elementFromPoint(x, y));
        return {
          rows: hits.filter((hit) => hit === text).length,
          width: document.documentElement.scrollWidth,
        };
      });
      expect(rows).toBeGreaterThan(200);
      expect(width).toBe(device.viewport.width);
    },
  );
});
