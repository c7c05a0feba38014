/** A line chart. The plot stretches to its box, and the labels are HTML so that they stay legible on a phone. */
import { h, svg } from "./dom.js";
import { number, t } from "./language.js";
import { badge } from "./looks.js";

/** @typedef {{name: string, look: Look, points: number[][]}} Series */

const STEPS = 4;

/** Round bounds that hold the values in `STEPS` equal steps. @param {number} least @param {number} most */
function axis(least, most) {
  const rough = (most - least || 1) / STEPS;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const fits = (/** @type {number} */ step) => (Math.floor(least / step) + STEPS) * step >= most;
  const step = [1, 2, 2.5, 4, 5, 10, 20].map((factor) => factor * unit).find(fits) ?? 40 * unit;
  return { low: Math.floor(least / step) * step, step };
}

/**
 * @param {string} title @param {Series[]} series
 * @param {{label: (x: number) => string, stepped?: boolean}} options a stepped chart holds each value, from zero up
 */
export function chart(title, series, { label, stepped = false }) {
  const all = series.flatMap(({ points }) => points);
  /** @param {number} part @param {(a: number, b: number) => number} pick */
  const extreme = (part, pick) => all.reduce((best, point) => pick(best, point[part]), all[0]?.[part] ?? 0);
  const [first, last] = [extreme(0, Math.min), extreme(0, Math.max)];
  const { low, step } = axis(stepped ? 0 : extreme(1, Math.min), extreme(1, Math.max));

  const lines = series.map(({ look, points }, index) => {
    if (!points.length) return null;
    const spots = points.map(([x, y]) => [(x - first) / (last - first || 1), 1 - (y - low) / (step * STEPS)]);
    const path = `M${spots[0]}${spots.map(([x, y]) => (stepped ? `H${x}V${y}` : `L${x},${y}`)).join("")}H1`;
    const dashes = ["none", "10 5", "2 6"][index % 3];
    return [
      svg("path", { d: `${path}V1H${spots[0][0]}Z`, fill: look.colour, opacity: 0.1 }),
      svg("path", { d: path, class: "line", stroke: look.colour, "stroke-dasharray": dashes }),
    ];
  });
  const marks = Array.from({ length: STEPS + 1 }, (_, i) => i);
  const grid = svg("path", { class: "grid", d: marks.map((i) => `M0 ${i / STEPS}H1`).join("") });
  const values = marks.map((i) => h("span", number(low + (STEPS - i) * step)));
  const ends = series.map(({ name, points }) => t("chart.end", { name, value: points.at(-1)?.[1] ?? 0 }));
  const frame = { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img" };
  return h(
    "figure.chart",
    h(
      "figcaption.row",
      h("strong", title),
      series.map(({ name, look }) => badge(name, look)),
    ),
    h("div.values", values),
    svg("svg", frame, { "aria-label": `${title}: ${ends.join(", ")}` }, grid, lines),
    h(
      "div.times",
      [first, (first + last) / 2, last].map((x) => h("span", label(x))),
    ),
  );
}
