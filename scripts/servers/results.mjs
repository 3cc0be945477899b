import { readFileSync } from "node:fs";
import { join } from "node:path";
import { API_TITLES, DEPLOYMENTS } from "./deployments.mjs";

/** The vendor in each API's report, from the folder that verify-deployment.mjs wrote. */
export const readResults = (folder) =>
  Object.entries(API_TITLES).map(([api, title]) => ({
    api: title,
    ...JSON.parse(readFileSync(join(folder, api, "report.json"), "utf8")).suites[0].vendors[0],
  }));

function describeProblem({ fault, variant, cases, case_count: count }) {
  const others = count > cases.length ? [`and ${count - cases.length} more`] : [];
  return [
    `  ${fault}${variant ? `: ${variant}` : ""}`,
    ...[...cases, ...others].map((id) => `    ${id}`),
  ].join("\n");
}

/** Every problem with its cases, in an order that does not depend on their severity. The tests compare this. */
export const listProblems = (results) =>
  results
    .map(
      ({ api, verdict, problems }) =>
        `${[`${api}: ${verdict}`, ...problems.map(describeProblem).sort()].join("\n")}\n`,
    )
    .join("\n");

const unique = (list) => [...new Set(list)].sort();

/** A Markdown row for each API: its faults, each with the features that have it. */
export function tableRows(name, results) {
  return results.map(({ api, verdict, problems }) => {
    const faults = unique(problems.map(({ fault }) => fault)).map((id) => {
      const features = unique(problems.flatMap((problem) => (problem.fault === id ? problem.features : [])));
      return `\`${id}\` (${features.length > 3 ? `${features.length} features` : features.join(", ")})`;
    });
    return `| ${DEPLOYMENTS[name].title} | ${api} | ${verdict} | ${faults.join(", ")} |`;
  });
}
