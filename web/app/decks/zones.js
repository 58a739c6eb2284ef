// A list laid out by zone and type, with each zone's count against its limits.

import { costAttribute, costPip, showCard } from "../cards/facts.js";
import { previewOnHover } from "../cards/hover.js";
import { h } from "../core/dom.js";
import { caption } from "../core/text.js";
import { sizeOf, zoneOf } from "./list.js";

/** @typedef {Entry & { face: Card | undefined }} Line `face` is missing for a card that the viewer cannot see. */
/** @typedef {Pick<Schema<"ZoneCount">, "min" | "max" | "one_of">} Limits */

const MOST_TOTALS_SHOWN = 3;

/**
 * @param {Entry[]} list
 * @param {Map<string, Card>} cards
 * @param {System} system
 */
export function arrange(list, cards, system) {
  const cost = (/** @type {Line} */ { face }) => Number(face?.attributes[costAttribute(system) ?? ""]) || 0;
  const lines = list.map((entry) => ({ ...entry, face: cards.get(entry.card) }));
  lines.sort((a, b) => cost(a) - cost(b) || nameOf(a).localeCompare(nameOf(b)));
  return system.zones.map((zone) => {
    const held = lines.filter((line) => zoneOf(line, line.face, system) === zone);
    const groups = [...Object.keys(system.types), undefined]
      .map((type) => ({ type: type ?? "unknown", lines: held.filter(({ face }) => face?.type === type) }))
      .filter(({ lines }) => lines.length > 0);
    return { zone, count: sizeOf(held), groups };
  });
}

/**
 * A system's zones, with those of the format's anchors first.
 * @param {System} system
 * @param {Schema<"DeckStats"> | undefined} stats
 */
export function zoneOrder(system, stats) {
  const leading = (stats?.anchors ?? []).flatMap(({ zone }) => zone ?? []);
  return [...new Set([...leading, ...system.zones])];
}

/** @param {Line} line */
export const nameOf = ({ face, card }) => face?.name ?? card;

/**
 * @param {Limits} limits
 * @param {number} count
 */
function limitText({ min, max, one_of }, count) {
  if (one_of) return nearest(one_of, count).join(" or ");
  if (min == null) return max == null ? "" : `up to ${max}`;
  if (max == null) return min === 0 ? "" : `${min} or more`;
  return min === max ? String(min) : `${min}–${max}`;
}

/**
 * A few allowed totals, or of many, those on either side of the count.
 * @param {number[]} totals
 * @param {number} count
 */
function nearest(totals, count) {
  const sorted = totals.toSorted((a, b) => a - b);
  if (sorted.length <= MOST_TOTALS_SHOWN) return sorted;
  const next = sorted.findIndex((total) => total > count);
  return next < 0 ? sorted.slice(-1) : sorted.slice(Math.max(next - 1, 0), next + 1);
}

/**
 * A total's colour: `bad` above its limits, `warn` while it is short, and none if it has no limits.
 * @param {number} count
 * @param {Limits} limits
 */
export function toneOf(count, limits) {
  const isKept = count >= (limits.min ?? 0) && (limits.one_of?.includes(count) ?? true);
  if (count > greatest(limits)) return "bad";
  return isKept ? count > 0 && limitText(limits, count) !== "" && "good" : "warn";
}

/** @param {Limits} limits */
const greatest = ({ max, one_of }) => (one_of ? Math.max(...one_of) : (max ?? Infinity));

/**
 * A heading with a total, its limits, and a bar that fills toward them.
 * @param {string} title
 * @param {number} count
 * @param {Limits} [limits]
 */
export function gauge(title, count, limits = {}) {
  const text = limitText(limits, count);
  const filled = count > 0 ? Math.min(count / (limits.min || greatest(limits)), 1) : 0;
  const reading = text && {
    role: "meter",
    "aria-label": title,
    "aria-valuenow": count,
    "aria-valuemax": Math.max(
      count,
      Number.isFinite(greatest(limits)) ? greatest(limits) : (limits.min ?? 0),
    ),
    "aria-valuetext": `${count} of ${text}`,
    title: limits.one_of && `Allowed: ${limits.one_of.join(", ")}`,
  };
  return h(
    "header.gauge",
    { class: toneOf(count, limits), style: { "--filled": filled } },
    h("h2", title),
    h("span", reading || {}, h("b", count), text && ` / ${text}`),
  );
}

/**
 * One zone's lines, under a heading for each type if there are several.
 * @param {ReturnType<typeof arrange>[number]["groups"]} groups
 * @param {(line: Line) => HTMLLIElement} draw
 */
export function typeGroups(groups, draw) {
  return groups.map(({ type, lines }) =>
    h(
      "div.type-group",
      groups.length > 1 && h("h3", `${caption(type)} · ${sizeOf(lines)}`),
      h("ul.plain", lines.map(draw)),
    ),
  );
}

/**
 * A line's cost and name. Pointing at the name shows the picture, and pressing it the card in full.
 * @param {Line} line
 * @param {System} system
 * @param {Props} [props]
 */
export function lineLabel(line, system, props) {
  const { face } = line;
  const name = h(
    "button.line-name",
    { type: "button", onclick: () => face && showCard(face, system, line.printing), ...props },
    h("span", nameOf(line)),
    line.category && h("small.muted", line.category),
  );
  if (face) previewOnHover(name, face, line.printing);
  return [costPip(face, system), name];
}
