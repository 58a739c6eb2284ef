// One simulation, followed until it ends.

import { api } from "../../core/api.js";
import { lookUpCards } from "../../core/catalogue.js";
import { fill, h } from "../../core/dom.js";
import { navigate } from "../../core/router.js";
import { caption, plural } from "../../core/text.js";
import { button } from "../../ui/controls.js";
import { confirmAction } from "../../ui/dialog.js";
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
 * @param {AbortSignal} signal
 */
export function simulationPanel(first, onEnd, signal) {
  const path = { id: first.id };
  const progress = h("div.stack.tight");
  const charts = h("div.stack");
  const stop = button("Stop", () => api.post("/simulations/{id}/stop", { path }), { hidden: true });
  const remove = button("Delete", () => deleteRun(first.id), { class: "danger", hidden: true });
  const follow = async () => {
    const read = () => api.get("/simulations/{id}", { path, signal });
    for (let run = first; ; run = await withRetries(read, signal)) {
      const { status, played, games, report } = run;
      const isOver = status !== "queued" && status !== "running";
      const cards = await lookUpCards(report?.impact?.map(({ card }) => card) ?? []);
      stop.hidden = isOver;
      remove.hidden = !isOver;
      const count = `${played.toLocaleString("en")} of ${plural(games, "bot game")}`;
      fill(
        progress,
        status === "failed" && notice("bad", `It stopped on a fault after ${plural(played, "game")}.`),
        !isOver && h("progress", { max: games, value: played, "aria-label": "Games played" }),
        h(
          "small",
          status === "queued"
            ? "Waiting for its turn…"
            : status === "stopped"
              ? `Stopped after ${count}.`
              : `${count} played.`,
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
    h("div.row.spread", h("h2", matchup(first)), stop, remove),
    h("p.muted", conditions(first)),
    progress,
    charts,
  );
}

/**
 * Which revision of each deck was played, and by which bot.
 * @param {Schema<"Simulation">} simulation
 */
function conditions({ seats }) {
  const played = seats.map(
    ({ deck, bot }) => `the ${bot} bot${deck ? ` with revision ${deck.revision} of ${deck.name}` : ""}`,
  );
  return `Played by ${played.join(", and ")}.`;
}

/** @param {string} id */
async function deleteRun(id) {
  if (!(await confirmAction("Delete this play-test?", "Its report is lost for good.", "Delete"))) return;
  await api.delete("/simulations/{id}", { path: { id } });
  const query = new URLSearchParams(location.search);
  query.delete("simulation");
  await navigate(`/playtest?${query}`, { replace: true });
}
