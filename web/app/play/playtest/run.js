// One simulation, followed until it ends.

import { api } from "../../core/api.js";
import { lookUpCards } from "../../core/catalogue.js";
import { fill, h } from "../../core/dom.js";
import { navigate } from "../../core/router.js";
import { caption, plural } from "../../core/text.js";
import { button } from "../../ui/controls.js";
import { notice } from "../../ui/states.js";
import { pause, withRetries } from "../stream.js";
import { reportCharts } from "./report.js";

const POLL_MS = 1000;

/** @param {Schema<"Simulation">} simulation */
export const deckNames = ({ seats }) => seats.map(({ deck, bot }) => deck?.name ?? `${caption(bot)} bot`);

/** @param {Schema<"Simulation">} simulation */
export const matchup = (simulation) => deckNames(simulation).join(" v ");

/**
 * @param {Schema<"Simulation">} first
 * @param {() => unknown} onEnd
 * @param {AbortSignal} leaving
 */
export function simulationPanel(first, onEnd, leaving) {
  const path = { id: first.id };
  const deleting = new AbortController();
  const signal = AbortSignal.any([leaving, deleting.signal]);
  const [progress, charts] = [h("div.stack.tight"), h("div.stack")];
  const remove = button("Stop", async () => {
    deleting.abort();
    await api.delete("/simulations/{id}", { path });
    const query = new URLSearchParams(location.search);
    query.delete("simulation");
    await navigate(`/playtest?${query}`, { replace: true });
  });
  const follow = async () => {
    const read = () => api.get("/simulations/{id}", { path, signal });
    for (let run = first; ; run = await withRetries(read, signal)) {
      const { status, played, games, report } = run;
      const isOver = status === "finished" || status === "failed";
      const cards = await lookUpCards(report?.cards.map(({ card }) => card) ?? []);
      fill(remove, isOver ? "Delete" : "Stop");
      fill(
        progress,
        status === "failed" && notice("bad", `It stopped on a fault after ${plural(played, "game")}.`),
        !isOver && h("progress", { max: games, value: played, "aria-label": "Games played" }),
        h(
          "small",
          status === "queued" ? "Waiting for its turn…" : `${played} of ${plural(games, "bot game")} played.`,
        ),
      );
      fill(charts, report && reportCharts(report, deckNames(run), cards));
      if (isOver) return run !== first && onEnd();
      await pause(POLL_MS, signal);
    }
  };
  follow();
  return h(
    "section.panel.stack.report",
    { "aria-label": "Report" },
    h("div.row.spread", h("h2", matchup(first)), remove),
    progress,
    charts,
  );
}
