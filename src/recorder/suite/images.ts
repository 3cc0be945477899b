/** Sends the images of a dataset's row with its question. */
import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../../base/errors.js";
import { asObject, asString, type Json, type JsonObject } from "../../base/json.js";
import { itemsOf, listText, type Members } from "../../base/json-text.js";
import { inMiB, LIMITS } from "../../base/limits.js";
import { clip } from "../../base/text.js";
import type { Question } from "./questions.js";
import { unwrapped } from "./values.js";

/** The first bytes of the formats that chat APIs take, in hex. */
const SIGNATURES = Object.entries({
  png: /^89504e47/,
  jpeg: /^ffd8ff/,
  gif: /^47494638/,
  webp: /^52494646.{8}57454250/,
});
/** Stands among a message's parts for the place of an image. */
const PLACE = "";

const formatOf = (bytes: Buffer) =>
  SIGNATURES.find(([, signature]) => signature.test(bytes.toString("hex", 0, 12)))?.[0];

/**
 * Puts the row's images into its user messages: where they mark a place for each, and otherwise before
 * the text of the last one.
 */
export function attachImages(messages: Members[], { row, layout, folder }: Question): void {
  if (!layout.image) return;
  const images = sourcesIn(row.fields.get(layout.image) ?? "null", layout.image).map((source) =>
    JSON.stringify({ type: "image_url", image_url: { url: urlOf(source, folder) } }),
  );
  if (images.length === 0) return;
  const asked = messages
    .filter((message) => message.get("role") === '"user"')
    .map((message) => ({ message, parts: partsOf(message.get("content") ?? '""') }));
  const last = asked.at(-1);
  if (!last) throw new InputError("no user message can take the image. Add one");
  const places = asked.flatMap(({ parts }) => parts).filter((part) => part === PLACE).length;
  if (places === 0) last.parts.unshift(...images.map(() => PLACE));
  else if (places !== images.length) {
    throw new InputError(
      `the number of <image> marks is ${places}, but the number of images is ${images.length}. Make them equal`,
    );
  }
  for (const { message, parts } of asked.filter(({ parts }) => parts.includes(PLACE)))
    message.set("content", listText(parts.map((part) => (part === PLACE ? (images.shift() ?? "") : part))));
}

/** LLaVA's datasets mark a place with `<image>` in the text, and TRL's with an empty part of type "image". */
function partsOf(content: string): string[] {
  if (content.startsWith("["))
    return itemsOf(content).map((part) => (isEmptyImage(asObject(JSON.parse(part))) ? PLACE : part));
  return (asString(JSON.parse(content)) ?? "").split(/(<image>)/).flatMap((piece) => {
    if (piece === "<image>") return PLACE;
    return piece.trim() ? JSON.stringify({ type: "text", text: piece.trim() }) : [];
  });
}

const isEmptyImage = ({ type, index: _, ...rest }: JsonObject) =>
  type === "image" && !Object.values(rest).some(Boolean);

/** A cell holds one image or a list. Hugging Face stores each as an object with `bytes` and `path`. */
function sourcesIn(field: string, key: string): string[] {
  const value: Json = JSON.parse(/^"\s*[[{]/.test(field) ? unwrapped(field) : field);
  return [value].flat().flatMap((item) => {
    if (item === null) return [];
    const { bytes, url, path } = asObject(item);
    const source = asString(bytes ?? url ?? path ?? item);
    if (source !== undefined) return source.trim() || [];
    throw new InputError(`"${key}" must be the path or URL of an image, but is ${clip(field, 40)}`);
  });
}

function urlOf(source: string, folder: string): string {
  if (/^(https?:\/\/|data:image\/)/i.test(source)) return source;
  const isBase64 = formatOf(Buffer.from(source.slice(0, 16), "base64")) !== undefined;
  const bytes = isBase64 ? Buffer.from(source, "base64") : readImage(source, folder);
  const format = formatOf(bytes);
  // This also keeps a dataset from sending any other file of the user's to a vendor.
  if (!format)
    throw new InputError(`"${clip(source, 80)}" is not a PNG, JPEG, GIF or WebP image. Convert it`);
  return `data:image/${format};base64,${bytes.toString("base64")}`;
}

function readImage(path: string, folder: string): Buffer {
  const file = resolve(folder, path);
  const info = existsSync(file) ? statSync(file) : undefined;
  if (!info?.isFile()) {
    throw new InputError(
      `the image "${clip(path, 80)}" is not a file in ${folder}. Give a URL, or the path of a PNG, JPEG, GIF or WebP file as seen from that folder. If the column holds no images, rename it`,
    );
  }
  if (info.size > LIMITS.entryBytes) {
    throw new InputError(
      `the image "${clip(path, 80)}" is beyond the limit of ${inMiB(LIMITS.entryBytes)}. Make it smaller`,
    );
  }
  return readFileSync(file);
}
