import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { codeOf, InputError } from "../../base/errors.js";
import { readText } from "../../base/files.js";
import { packageFile } from "../../base/package.js";
import { print } from "../terminal.js";

export async function run(file: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, await readText(packageFile("templates/job.yaml")), { flag: "wx" }).catch((error) => {
    throw codeOf(error) === "EEXIST"
      ? new InputError(`${file} exists. Name another file, or delete it.`)
      : error;
  });
  print(`Wrote ${file}. Add your vendors to it, and then run: vendortrace run ${file}`);
}
