/** What the scripted model says to each case. */

const CALLS = {
  "call/one-argument": [["get_weather", { city: "Lisbon" }]],
  "call/enum": [["get_weather", { city: "Denver", unit: "fahrenheit" }]],
  "call/pick-among-tools": [["get_stock", { sku: "KT-204" }]],
  "call/parallel": [
    ["get_weather", { city: "Oslo" }],
    ["get_weather", { city: "Nairobi" }],
  ],
  "call/no-arguments": [["list_alarms", {}]],
  "call/integers": [["read_file", { path: "/srv/app/server.log", offset: 300, limit: 25 }]],
  "call/number-and-boolean": [["set_thermostat", { degrees: 20.5, eco: false }]],
  "call/escapes": [
    ["write_file", { path: "notes.txt", content: 'She said "use C:\\temp" & left.\n<b>Déjà vu</b>' }],
  ],
  "call/chinese": [["get_weather", { city: "成都" }]],
  "turns/chained-call": [["track_parcel", { tracking_number: "ZX90417" }]],
  "turns/follow-up": [["get_weather", { city: "Madrid" }]],
  "turns/retry-after-error": [["read_file", { path: "config/app.yml" }]],
  "reasoning/replayed-then-call": [["track_parcel", { tracking_number: "QL22863" }]],
  "schema/nested-object": [
    [
      "add_contact",
      { name: "Quill Bakery", address: { street: "8 Alder Road", city: "Leeds", country: "United Kingdom" } },
    ],
  ],
  "schema/array-of-objects": [
    [
      "place_order",
      {
        items: [
          { sku: "KT-204", quantity: 3 },
          { sku: "KT-310", quantity: 10 },
        ],
      },
    ],
  ],
  "schema/any-of-integer": [["search_wiki", { query: "holiday policy", max_results: 5 }]],
  "schema/any-of-array": [["open_ticket", { title: "Printer offline", labels: ["hardware", "urgent"] }]],
  "schema/one-of-object": [["draw", { shape: { kind: "circle", radius: 12 } }]],
  "schema/ref": [
    [
      "plan_route",
      { start: { latitude: 48.2, longitude: 16.37 }, end: { latitude: 47.5, longitude: 19.04 } },
    ],
  ],
  "schema/type-list": [["set_volume", { speaker: "kitchen", volume: 35 }]],
  "string/digits": [["get_order", { order_id: "48213" }]],
  "string/leading-zero": [["find_post_office", { postal_code: "02134" }]],
  "string/version": [["install_package", { name: "tidewatch", version: "3.10" }]],
  "string/json-text": [["write_file", { path: "flags.json", content: '{"beta": true, "retries": 3}' }]],
  "command/arguments": [["shell", { command: ["git", "log", "--oneline", "-n", "5"], workdir: "/srv/app" }]],
  "command/pipeline": [
    ["shell", { command: ["bash", "-lc", "grep -c ERROR /var/log/app.log | tee errors.txt"] }],
  ],
};

const TEXTS = {
  "no-call/greeting": "Good morning! What can I do for you?",
  "no-call/general-knowledge": "Portuguese is the main language of Brazil.",
  "no-call/told-not-to": "A tracking number is a code by which a carrier follows one parcel.",
  "no-call/rewrite": "The weather in Rome was lovely.",
  "turns/answer-from-result": "It is 19 °C in Lisbon, under a clear sky.",
  "turns/answer-from-two-results": "Both are in stock; there are 85 units of KT-310.",
  "reasoning/replayed-then-answer": "There are 85 units of KT-310.",
  "language/japanese-explanation":
    "太陽の光が雨粒の中で屈折します。色ごとに曲がり方が違うため、光が分かれます。それが虹に見えます。",
  "language/japanese-letter":
    "いつもお世話になっております。恐れ入りますが、会議を来週に変更していただけますでしょうか。",
  "language/japanese-story": "雪の夜、最終列車を逃した二人は、待合室のストーブを囲んで朝まで語り合った。",
  "repeat/one-word": "Jupiter",
  "repeat/short-list": "spring summer autumn winter",
  "repeat/chinese": "细雨过后，桃花开满山坡。",
  "order/numeric-name": "zone_code\nmid_label\n404\nbatch_tag",
  "order/not-alphabetical": "vessel_name\narrival_day\nquay_side\ncrew_size\nhull_type",
};

/** A correct reply: `{ text }` or `{ calls: [[name, arguments]] }`. */
export function correctReply({ id, reference }) {
  if (CALLS[id]) return { calls: CALLS[id] };
  if (reference === undefined) return { text: TEXTS[id] ?? "OK" };
  const [answer] = [reference].flat();
  if (id.startsWith("short")) return { text: answer };
  return {
    text: id.includes("-zh")
      ? `逐一排除其他选项。\n答案：${answer}`
      : `I worked it through and checked it.\nANSWER: ${answer}`,
  };
}
