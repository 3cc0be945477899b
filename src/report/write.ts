import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, InputError, messageOf } from "../base/errors.js";
import { MiB } from "../base/limits.js";
import { isRunning, withSignalsDeferred } from "../base/process.js";
import type { Scoring } from "../scorer/result.js";
import { isReportFile } from "./file-names.js";
import { type FileContent, type RenderOptions, renderReport } from "./render.js";

/** Writes a report into `folder`, and gives the names of its files. A failure leaves the earlier report whole. */
export async function writeReport(
  scoring: Scoring,
  folder: string,
  options?: RenderOptions,
): Promise<string[]> {
  const files = await renderReport(scoring, options);
  await withSignalsDeferred((signal) => writeFiles(files, folder, signal));
  return [...files.keys()];
}

async function writeFiles(
  files: Map<string, FileContent>,
  folder: string,
  signal: AbortSignal,
): Promise<void> {
  let draft: string | undefined;
  try {
    await mkdir(folder, { recursive: true });
    const before = await readdir(folder, { withFileTypes: true });
    const obstacle = before.find((entry) => files.has(entry.name) && entry.isDirectory());
    if (obstacle)
      throw new InputError(`${join(folder, obstacle.name)} is a folder. Move it, or choose another --out.`);

    draft = await mkdtemp(join(folder, `.draft-${process.pid}-`));
    for (const [name, content] of files) await writeFile(join(draft, name), piecesOf(content), { signal });
    for (const name of files.keys()) await rename(join(draft, name), join(folder, name));
    for (const { name } of before.filter((entry) => entry.isFile())) {
      if (isReportFile(name) && !files.has(name)) await rm(join(folder, name));
    }
    for (const { name } of before.filter((entry) => isAbandonedDraft(entry.name)))
      await rm(join(folder, name), { recursive: true, force: true });
  } catch (error) {
    if (!codeOf(error)) throw error;
    const cause = codeOf(error) === "ENOSPC" ? "the disk is full" : messageOf(error);
    throw new InputError(`${folder}: cannot write the report, ${cause}. Fix that, or choose another --out.`);
  } finally {
    if (draft) await rm(draft, { recursive: true, force: true });
  }
}

/** What a killed scoring left. Earlier releases put no process id in the name. */
function isAbandonedDraft(name: string): boolean {
  const [isDraft, pid] = /^\.draft-(?:(\d+)-)?[a-zA-Z\d]{6}$/.exec(name) ?? [];
  return Boolean(isDraft) && !(pid && isRunning(Number(pid)));
}

/** A file's content in pieces large enough to be worth a write. */
export function* piecesOf(content: FileContent): Generator<string | Uint8Array> {
  if (typeof content === "string" || content instanceof Uint8Array) return yield content;
  let piece = "";
  for (const line of content) {
    piece += line;
    if (piece.length < MiB / 4) continue;
    yield piece;
    piece = "";
  }
  yield piece;
}
