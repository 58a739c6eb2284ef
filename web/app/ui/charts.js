// Small SVG charts. Each is one image to a screen reader, whose label reads out the figures.

import { h, svg } from "../core/dom.js";
import { percent } from "../core/text.js";

const WIDTH = 320;
const HEIGHT = 130;
/** The y of the greatest value. */
const TOP = 16;
/** The y of the axis. */
const BASE = 110;
/** More labels than this would overlap. */
const MOST_LABELS = 12;

/**
 * `text` is the value as it is shown, and `tone` picks one of the colours `--series-1` to `--series-4`.
 * @typedef {{ label: string, value: number, text?: string, tone?: 1 | 2 | 3 | 4 }} Datum
 */

/** @param {Datum} datum */
const reading = ({ label, value, text }) => `${label}: ${text ?? value}`;

/**
 * @param {string} title
 * @param {Datum[]} data
 * @param {Child[]} marks
 */
function plot(title, data, ...marks) {
  const label = `${title}. ${data.map(reading).join(", ")}`;
  const axis = svg("line.axis", { x1: 0, x2: WIDTH, y1: BASE, y2: BASE });
  return svg(
    "svg.chart",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    marks,
    axis,
  );
}

/**
 * Each datum's place, with its label below the axis and its value above it.
 * @param {Datum[]} data
 * @param {number} most The value at the top of the plot.
 */
function place(data, most) {
  const step = WIDTH / Math.max(data.length, 1);
  const every = Math.ceil(data.length / MOST_LABELS);
  return data.map((datum, index) => {
    const x = (index + 0.5) * step;
    const y = BASE - ((BASE - TOP) * datum.value) / most;
    const labels = index % every === 0 && [
      svg("text", { x, y: HEIGHT - 4 }, datum.label),
      svg("text.value", { x, y: y - 6 }, datum.text ?? datum.value),
    ];
    return { ...datum, x, y, step, labels: [svg("title", reading(datum)), labels] };
  });
}

/**
 * @param {string} title
 * @param {Datum[]} data
 */
export function barChart(title, data) {
  const most = Math.max(...data.map(({ value }) => value)) || 1;
  const bars = place(data, most).map(({ x, y, step, tone = 1, labels }) => {
    const width = Math.min(step * 0.7, 44);
    return svg(
      "g",
      labels,
      svg("rect", { class: `series-${tone}`, x: x - width / 2, y, width, height: BASE - y, rx: 2 }),
    );
  });
  return plot(title, data, bars);
}

/**
 * @param {string} title
 * @param {Datum[]} data Values from 0 to 1.
 */
export function chanceChart(title, data) {
  const chances = data.map((datum) => ({ text: percent(datum.value), ...datum }));
  const points = place(chances, 1);
  const line = points.map(({ x, y }) => `${x},${y}`).join(" ");
  return plot(
    title,
    chances,
    [TOP, (TOP + BASE) / 2].map((y) => svg("line.guide", { x1: 0, x2: WIDTH, y1: y, y2: y })),
    svg("polygon.area", { points: `${points[0]?.x ?? 0},${BASE} ${line} ${points.at(-1)?.x ?? 0},${BASE}` }),
    svg("polyline.trace", { points: line }),
    points.map(({ x, y, labels }) => svg("g", labels, svg("circle.series-1", { cx: x, cy: y, r: 2.5 }))),
  );
}

/**
 * A whole, split into its parts, with a legend.
 * @param {Datum[]} parts
 */
export function shareChart(parts) {
  const toned = parts.map((part, index) => ({ ...part, class: `series-${part.tone ?? (index % 4) + 1}` }));
  const slices = toned.filter(({ value }) => value > 0);
  return h(
    "div.shares",
    h(
      "div",
      { "aria-hidden": true },
      slices.map((part) => h("span", { class: part.class, style: { flex: part.value } })),
    ),
    h(
      "ul",
      toned.map((part) =>
        h("li", h("i", { class: part.class }), part.label, " ", h("b", part.text ?? part.value)),
      ),
    ),
  );
}
