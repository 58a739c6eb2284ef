// A simulation's report as charts, from the first seat's side.

import { h } from "../../core/dom.js";
import { percent, plural } from "../../core/text.js";
import { shareChart } from "../../ui/charts.js";
import { ending } from "../seats.js";
import { cutAdvice, impactTable } from "./impact.js";

/** @typedef {Schema<"WinRate">} WinRate */

/** @param {WinRate} rate */
const interval = ({ low, high }) => `${percent(low)} to ${percent(high)}`;

/**
 * A win rate as a dot on a scale from 0 to 100%, within the bar of its interval.
 * @param {WinRate} rate
 * @param {1 | 2} tone
 */
function rateBar(rate, tone) {
  const style = { "--low": rate.low, "--rate": rate.rate, "--high": rate.high };
  const label = `${percent(rate.rate)} of ${plural(rate.games, "game")}, interval ${interval(rate)}`;
  return h("span.rate-bar", {
    class: `series-${tone}`,
    style,
    role: "img",
    "aria-label": label,
    title: label,
  });
}

/**
 * @param {Schema<"SimulationReport">} report
 * @param {string[]} names By seat.
 * @param {Map<string, Card>} cards
 */
export function reportCharts(report, names, cards) {
  const { wins, draws, win_rates, first_player_win_rate: first, length, endings, impact } = report;
  const nameOf = (/** @type {string} */ id) => cards.get(id)?.name ?? id;
  const own = win_rates[0];
  /** @type {(title: string, ...content: Child[]) => Child} */
  const part = (title, ...content) => h("section.stack.tight", h("h3", title), content);
  const shares = names.map((label, seat) => ({ label, value: wins[seat] ?? 0 }));
  return [
    impact && h("p.answer", cutAdvice(impact, nameOf)),
    own &&
      h(
        "div.verdict-line",
        h("b", percent(own.rate)),
        h(
          "div.stack.tight.grow",
          h(
            "p",
            `${names[0]} won ${own.wins} of ${plural(own.games, "game")}. `,
            h("span.muted", `95% interval: ${interval(own)}.`),
          ),
          rateBar(own, 1),
        ),
      ),
    h(
      "div.columns",
      part("Wins", shareChart([...shares, { label: "Draws", value: draws }])),
      part(
        "How games ended",
        shareChart(Object.entries(endings).map(([reason, value]) => ({ label: ending(reason), value }))),
      ),
      first &&
        part(
          "Going first",
          rateBar(first, 2),
          h("small", `The first player won ${percent(first.rate)} (${interval(first)}).`),
        ),
      part(
        "Length",
        h(
          "p",
          h("b", Math.round(length.mean)),
          ` moves on average, from ${length.shortest} to ${length.longest}.`,
        ),
      ),
    ),
    impact && impactTable(impact, nameOf),
  ];
}
