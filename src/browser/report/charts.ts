import type { Chart as ChartClass } from "chart.js";
import { configOf } from "../../report/charts/config.js";
import type { Figure, Panel } from "../../report/charts/figure.js";
import { DARK, LIGHT } from "../../report/charts/theme.js";

/** Defined by chart.js's own script, which the page holds before this one. */
declare const Chart: typeof ChartClass;

/** The width that a printed row of one or two charts is drawn at, in pixels. */
const PRINT_WIDTH = 840;

export function startCharts(): void {
  const panels = [...document.querySelectorAll("figure")].flatMap(layOut);
  const dark = matchMedia("(prefers-color-scheme: dark)");
  let isPrinting = false;
  const draw = () => {
    for (const { canvas, panel, printSize } of panels) {
      Chart.getChart(canvas)?.destroy();
      const config = configOf(panel, dark.matches && !isPrinting ? DARK : LIGHT);
      // The page still has the screen's layout when printing starts, so a chart cannot measure its place on paper.
      if (isPrinting) {
        Object.assign(canvas, printSize);
        config.options = { ...config.options, responsive: false, devicePixelRatio: 2 };
      }
      new Chart(canvas, config);
      // Without the size that chart.js sets, the style sheet scales the chart to the paper.
      if (isPrinting) canvas.removeAttribute("style");
    }
  };
  const setPrinting = ({ type }: Event) => {
    isPrinting = type === "beforeprint";
    draw();
  };
  dark.addEventListener("change", draw);
  addEventListener("beforeprint", setPrinting);
  addEventListener("afterprint", setPrinting);
  draw();
}

/** Gives each panel of a figure its canvas. Without scripts the figure stays hidden. */
function layOut(element: HTMLElement) {
  const { panels, height }: Figure = JSON.parse(element.querySelector("script")?.textContent ?? "");
  const sheet = element.appendChild(document.createElement("div"));
  sheet.className = "panels card";
  element.hidden = false;
  return panels.map((panel) => {
    const frame = sheet.appendChild(document.createElement("div"));
    frame.style.setProperty("--height", `${height}px`);
    const canvas = frame.appendChild(document.createElement("canvas"));
    canvas.setAttribute("role", "img");
    canvas.setAttribute("aria-label", describe(panel));
    return { canvas, panel, printSize: { width: PRINT_WIDTH / Math.min(2, panels.length), height } };
  });
}

function describe({ title, rows }: Panel): string {
  const values = rows.map((row) => `${row.label} ${"text" in row ? row.text : row.values.join(", ")}`);
  return `${title}: ${values.join("; ")}`;
}
