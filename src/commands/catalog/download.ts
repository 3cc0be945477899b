import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, statSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { type Dispatcher, interceptors, request } from "undici";
import { describeFailure, InputError } from "../../base/errors.js";
import { USER_AGENT } from "../../base/package.js";
import { redactUrl } from "../../formats/trace/redact.js";
import { unescapeUrl } from "../../formats/trace/secrets.js";

const SILENCE_MS = 60_000;

export const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** What `git hash-object` prints. */
export async function blobId(path: string): Promise<string> {
  const hash = createHash("sha1").update(`blob ${sizeOf(path)}\0`);
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}

/** Downloads into `part`, continuing from what it already holds if the server allows that. */
export async function download(
  url: URL,
  part: string,
  agent: Dispatcher,
  onBytes: (have: number, of?: number) => void,
): Promise<void> {
  const shown = redactUrl(url.href, []);
  const have = sizeOf(part);
  const login = unescapeUrl(`${url.username}:${url.password}`);
  try {
    const { statusCode, headers, body } = await request(`${url.origin}${url.pathname}${url.search}`, {
      dispatcher: agent.compose(interceptors.redirect({ maxRedirections: 5 })),
      headers: {
        "user-agent": USER_AGENT,
        range: have > 0 ? `bytes=${have}-` : undefined,
        authorization: url.username ? `Basic ${Buffer.from(login).toString("base64")}` : undefined,
      },
      headersTimeout: SILENCE_MS,
      bodyTimeout: SILENCE_MS,
    });
    if (statusCode !== 200 && statusCode !== 206) {
      await body.dump();
      // The server has no more bytes than we do. The blob id will show whether the file is the right one.
      if (statusCode === 416) return;
      throw new Error(`HTTP ${statusCode}`);
    }
    const start = statusCode === 206 ? have : 0;
    const total = headers["content-length"] ? start + Number(headers["content-length"]) : undefined;
    const file = createWriteStream(part, { flags: start > 0 ? "a" : "w" });
    body.on("data", () => onBytes(start + file.bytesWritten, total));
    await pipeline(body, file);
  } catch (error) {
    throw new InputError(
      `${shown}: ${describeFailure(error)}. Run fetch again to resume, or name a mirror or folder with --from.`,
    );
  }
}
