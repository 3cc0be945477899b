import type { Report } from "../scorer/result.js";
import { bySection, figuresOf } from "./charts/figures.js";
import { drawFigure } from "./charts/png.js";
import { chartFileName } from "./file-names.js";
import { code, codeInTable, inert, prose } from "./markdown-text.js";
import { loadTemplates } from "./templates.js";
import type { Evidence } from "./view/evidence.js";
import { reportView } from "./view/report.js";
import type { Detail, Tone } from "./view/table.js";

/** GitHub takes 65,536 in a comment. Counted in bytes, so that it holds however a host counts. */
const BUDGET = 64_000;
const CHARTED_SUITES = 6;

/** Tried in turn until one fits. A terse report has no small print in its tables and no advice. */
const LEVELS: (Detail & { isTerse?: true })[] = [
  { problems: 20, examples: 3, samples: 10, rows: 60 },
  { problems: 12, examples: 3, samples: 4, rows: 30 },
  { problems: 8, examples: 1, samples: 1, rows: 12 },
  { problems: 3, examples: 0, samples: 0, rows: 6 },
  { problems: 0, examples: 0, samples: 0, rows: 6, isTerse: true },
];

const SIGNS: Record<Tone, string> = { pass: "✅", warn: "⚠️", fail: "❌", incomplete: "⏸️" };

const template = loadTemplates({
  folder: "markdown",
  escape: inert,
  helpers: { code, codeInTable, prose, sign: (tone: Tone) => SIGNS[tone] },
});

/** `report.md` and the charts that it shows. */
export async function markdownFiles(
  report: Report,
  evidence: Evidence,
): Promise<Map<string, string | Uint8Array>> {
  const drawn = await Promise.all(
    report.suites.slice(0, CHARTED_SUITES).map((suite) =>
      Promise.all(
        figuresOf(suite, report).map(async (figure) => {
          const file = chartFileName(suite.name, figure.kind);
          return { ...figure, file, address: encodeURI(file), ...(await drawFigure(figure)) };
        }),
      ),
    ),
  );
  const render = (level: (typeof LEVELS)[number], shownSuites: number) => {
    const view = reportView(report, evidence, level);
    const suites = view.suites
      .slice(0, shownSuites)
      .map((suite, i) => ({ ...suite, ...bySection(drawn[i]) }));
    const omittedSuites = view.suites.length - suites.length;
    return template({
      ...view,
      suites,
      omittedSuites,
      chartedSuites: suites.length > CHARTED_SUITES && CHARTED_SUITES,
      isTerse: level.isTerse,
      isShortened: level !== LEVELS[0],
    });
  };
  const pictures = drawn.flat().map(({ file, png }) => [file, png] as const);
  return new Map<string, string | Uint8Array>([
    ...pictures,
    ["report.md", fitted(render, report.suites.length)],
  ]);
}

/** Leaves out detail first, then suites, and as a last resort lines. */
function fitted(render: (level: (typeof LEVELS)[number], suites: number) => string, suites: number): string {
  const fits = (text: string) => Buffer.byteLength(text) <= BUDGET;
  let text = "";
  for (const level of LEVELS) {
    text = render(level, suites);
    for (let kept = suites; level.isTerse && kept > 0 && !fits(text); ) {
      kept = Math.floor(kept * 0.75);
      text = render(level, kept);
    }
    if (fits(text)) return text;
  }
  const start = Buffer.from(text).toString("utf8", 0, BUDGET);
  return `${start.slice(0, start.lastIndexOf("\n"))}\n\nThe report ends here, so that it fits into a GitHub comment. The rest is in report.json.\n`;
}
