// Invitations, the user's games, open tables and games to watch.

import { api } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { onUserChange, username } from "../../core/session.js";
import { ago, caption } from "../../core/text.js";
import { button } from "../../ui/controls.js";
import { errorState, loadingState } from "../../ui/states.js";
import { duration, isInvited, outcome, ownSeats, seatName } from "../seats.js";

/** @typedef {Schema<"GameSummary">} Summary */

const REFRESH_MS = 10_000;
const [FIRST_FINISHED, MOST] = [5, 500];

/**
 * @param {Schema<"System">[]} systems
 * @param {AbortSignal} signal
 */
export function gameLists(systems, signal) {
  signal.throwIfAborted();
  const element = h("div.stack", loadingState());
  let finishedLimit = FIRST_FINISHED;
  /** @param {NonNullable<ApiOptions<"/games", "get">["query"]>} query */
  const find = async (query) =>
    query.mine && !username() ? [] : (await api.get("/games", { query, signal })).items;
  const isOthers = (/** @type {Summary} */ game) => !ownSeats(game).length && !isInvited(game);
  /** @type {(title: string, games: Summary[], empty?: string | false, more?: Child) => Child} */
  const list = (title, games, empty, more) =>
    (games.length > 0 || empty) &&
    h(
      "section.panel.game-list",
      { "aria-label": title },
      h("h3", title),
      games.length
        ? h(
            "ul.plain",
            games.map((game) => line(game, systems)),
          )
        : h("p.muted", empty),
      more,
    );
  const showMore = () => {
    finishedLimit = Math.min(MOST, finishedLimit * 4);
    return refresh();
  };
  const load = async () => {
    const [waiting, active, finished, open, live] = await Promise.all([
      find({ mine: true, status: "waiting", limit: MOST }),
      find({ mine: true, status: "active", limit: MOST }),
      find({ mine: true, status: "finished", limit: finishedLimit }),
      find({ open: true, status: "waiting" }),
      find({ status: "active", limit: 20 }),
    ]);
    const own = [...active.filter(isUp), ...active.filter((game) => !isUp(game)), ...waiting];
    const hasMore = finished.length === finishedLimit && finishedLimit < MOST;
    return [
      list("Invitations", waiting.filter(isInvited)),
      list(
        "Your games",
        own.filter((game) => !isInvited(game)),
        username() ? "None under way." : "Sign in to see them.",
      ),
      list(
        "Open tables",
        open.filter(isOthers),
        "Nobody is waiting. Open a seat, and your table is listed here.",
      ),
      list("Watch", live.filter(isOthers)),
      list(
        "Finished",
        finished,
        false,
        hasMore && button("Show more", showMore, { class: "small", "data-key": "more" }),
      ),
    ];
  };
  /** @returns {Promise<void>} */
  const refresh = async () =>
    fill(element, await load().catch((error) => !signal.aborted && errorState(error, refresh)));
  const timer = setInterval(() => document.hidden || refresh(), REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  onUserChange(refresh, signal);
  refresh();
  return element;
}

/** @param {Summary} game */
const isUp = (game) => ownSeats(game).some((seat) => game.to_act.includes(seat));

/**
 * @param {Summary} game
 * @param {Schema<"System">[]} systems
 */
function line(game, systems) {
  const system = systems.find(({ id }) => id === game.system);
  const isCooperative = Boolean(system?.play?.cooperative);
  const players = game.seats.map((_, seat) => seatName(game, seat)).join(isCooperative ? ", " : " v ");
  const terms = [
    system?.name,
    game.format && game.format !== game.system && caption(game.format),
    game.turn_seconds && `${duration(game.turn_seconds)} a move`,
    ago(game.updated_at),
  ];
  const { title, tone } = game.result
    ? outcome(game, isCooperative)
    : isUp(game)
      ? { title: "Your move", tone: "warn" }
      : game.status === "active"
        ? { title: "Under way", tone: "" }
        : { title: ownSeats(game).length ? "Waiting" : "Join", tone: "info" };
  return h(
    "li",
    h(
      "a",
      { href: `/games/${game.id}`, "data-key": game.id },
      h("span.grow", h("b", players), h("small", terms.filter(Boolean).join(" · "))),
      h("span.badge", { class: tone }, title),
    ),
  );
}
