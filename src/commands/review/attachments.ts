import type { Turn } from "../../formats/wire/turns.js";
import type { Attachment } from "./protocol.js";

/** How each raster format starts, in hex. SVG is left out, because it is a document that can name other files. */
const SIGNATURES = {
  png: /^89504e470d0a1a0a/,
  jpeg: /^ffd8ff/,
  gif: /^474946383[79]61/,
  webp: /^52494646.{8}57454250/,
};

/** A message's attachments. An image gets a data URL only if the trace holds its bytes. */
export function attachmentsOf({ attachments, attachmentSources }: Turn): Attachment[] {
  const images = attachmentSources.flatMap((source) => dataUrlOf(source) ?? []);
  return attachments.map((kind) => ({ kind, dataUrl: kind === "image" ? images.shift() : undefined }));
}

/** The type is read from the bytes, because clients often declare the wrong one. */
function dataUrlOf(base64: string): string | undefined {
  const start = Buffer.from(base64.slice(0, 16), "base64").toString("hex");
  const [type] = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start)) ?? [];
  return type && `data:image/${type};base64,${base64}`;
}
