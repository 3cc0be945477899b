import { createRequire } from "node:module";
import type * as Canvas from "canvas";
import type { Plugin } from "chart.js";
import type * as NodeCanvas from "chartjs-node-canvas";
import { packageFile } from "../../base/package.js";
import { configOf } from "./config.js";
import type { Figure, Panel } from "./figure.js";
import { LIGHT } from "./theme.js";

const require = createRequire(import.meta.url);
const { createCanvas, GlobalFonts }: typeof Canvas = require("canvas");
const { ChartJSNodeCanvas }: typeof NodeCanvas = require(packageFile("dist/vendor/chartjs-node-canvas"));

// Fonts of our own, under names that no system has, give the same bytes on every machine.
// The canvas does not choose by weight within one name, so the bold face has its own.
const THEME = { ...LIGHT, font: "VendortraceText", titleFont: "VendortraceTitle" };
GlobalFonts.registerFromPath(require.resolve("dejavu-fonts-ttf/ttf/DejaVuSans.ttf"), THEME.font);
GlobalFonts.registerFromPath(require.resolve("dejavu-fonts-ttf/ttf/DejaVuSans-Bold.ttf"), THEME.titleFont);

// Each renderer loads chart.js anew, so there is one, and each chart sets its own size.
const renderer = new ChartJSNodeCanvas({ width: 1, height: 1 });

const WIDTH = 900;
const MARGIN = 12;
const GUTTER = 36;
const SCALE = 1.5;
/** Latin, Greek, Cyrillic and punctuation: what the font is sure to have. */
const DRAWABLE = /^[ -~\u00a0-\u024f\u0391-\u03c9\u0400-\u045f\u2010-\u2027]*$/;

interface Picture {
  png: Uint8Array;
  /** What each number stands for, where a label has characters that the font lacks. */
  key: string[];
}

export async function drawFigure({ panels, height }: Figure): Promise<Picture> {
  const columns = Math.min(2, panels.length);
  const width = (WIDTH - 2 * MARGIN + GUTTER) / columns - GUTTER;
  const rows = Math.ceil(panels.length / columns);
  const sheet = createCanvas(SCALE * WIDTH, SCALE * (MARGIN + rows * (height + MARGIN)));
  const context = sheet.getContext("2d");
  context.fillStyle = THEME.paper;
  context.fillRect(0, 0, sheet.width, sheet.height);

  const undrawable: string[] = [];
  for (const [i, panel] of panels.entries()) {
    const x = MARGIN + (i % columns) * (width + GUTTER);
    const y = MARGIN + Math.floor(i / columns) * (height + MARGIN);
    drawPanel(withStandIns(panel, undrawable), { width, height }, (image) =>
      context.drawImage(image, SCALE * x, SCALE * y),
    );
  }
  return { png: await sheet.encode("png"), key: undrawable.map((label, i) => `(${i + 1}) ${label}`) };
}

function drawPanel(
  panel: Panel,
  { width, height }: { width: number; height: number },
  paste: (image: Canvas.Canvas) => void,
): void {
  const { options, plugins = [], ...config } = configOf(panel, THEME);
  const onSheet: Plugin = {
    id: "sheet",
    beforeInit: (chart) => chart.resize(width, height),
    afterRender({ canvas }) {
      paste(canvas as unknown as Canvas.Canvas);
      // The renderer goes on to encode a PNG that is not needed.
      Object.assign(canvas, { width: 1, height: 1 });
    },
  };
  renderer.renderToBufferSync({
    ...config,
    options: { ...options, devicePixelRatio: SCALE },
    plugins: [...plugins, onSheet],
  });
}

function withStandIns(panel: Panel, undrawable: string[]): Panel {
  const standIn = (label: string) => {
    if (DRAWABLE.test(label)) return label;
    if (!undrawable.includes(label)) undrawable.push(label);
    return `(${undrawable.indexOf(label) + 1})`;
  };
  const relabelled = <Row extends { label: string }>(rows: Row[]) =>
    rows.map((row) => ({ ...row, label: standIn(row.label) }));
  const title = standIn(panel.title);
  if (panel.type === "band") return { ...panel, title, rows: relabelled(panel.rows) };
  return panel.type === "ranges"
    ? { ...panel, title, rows: relabelled(panel.rows) }
    : { ...panel, title, rows: relabelled(panel.rows), labels: panel.labels.map(standIn) };
}
