// Invitations, the user's games, open tables, and games to watch or replay.

import { api } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { latest } from "../../core/latest.js";
import { onUserChange, username } from "../../core/session.js";
import { ago, caption } from "../../core/text.js";
import { button } from "../../ui/controls.js";
import { errorState, loadingState } from "../../ui/states.js";
import { onInboxUpdate } from "../inbox/feed.js";
import { duration, isInvited, isUsersMove, outcome, ownSeats, seatName, wasCalledOff } from "../seats.js";
import { pause } from "../stream.js";

/** @typedef {Schema<"GameSummary">} Summary */
/** @typedef {NonNullable<ApiOptions<"/games", "get">["query"]>} Query */

const REFRESH_MS = 10_000;
const FIRST_PAGE = 5;
const MOST = 500;

/**
 * @param {Schema<"System">[]} systems
 * @param {AbortSignal} lifetime
 */
export function gameLists(systems, lifetime) {
  lifetime.throwIfAborted();
  const element = h("div.stack.game-lists", loadingState());
  const limits = { finished: FIRST_PAGE, open: 4 * FIRST_PAGE, live: 2 * FIRST_PAGE, replays: FIRST_PAGE };

  /**
   * @param {string} title
   * @param {Summary[]} games
   * @param {{ empty?: string, more?: Child, isUrgent?: boolean }} [options] Without `empty`, no games means no list.
   */
  const list = (title, games, { empty, more, isUrgent } = {}) => {
    const lines = games.map((game) => line(game, systems));
    if (!lines.length && !empty && !more) return null;
    return h(
      "section.panel.game-list",
      { "aria-label": title, class: isUrgent && "urgent" },
      h("h3", title),
      lines.length ? h("ul.plain", lines) : h("p.muted", empty),
      more,
    );
  };

  /**
   * @param {keyof typeof limits} name
   * @param {{ next_cursor: string | null }} page
   */
  const moreButton = (name, { next_cursor }) => {
    const showMore = () => {
      limits[name] = Math.min(MOST, limits[name] * 4);
      return refresh();
    };
    const hasMore = next_cursor !== null && limits[name] < MOST;
    return hasMore && button("Show more", showMore, { class: "small", "data-key": `more ${name}` });
  };

  /** @param {AbortSignal} signal */
  const load = async (signal) => {
    /** @param {Query} query */
    const find = async (query) =>
      query.mine && !username() ? { items: [], next_cursor: null } : api.get("/games", { query, signal });
    const [waiting, active, finished, open, live, replays] = await Promise.all([
      find({ mine: true, status: "waiting", limit: MOST }),
      find({ mine: true, status: "active", limit: MOST }),
      find({ mine: true, status: "finished", limit: limits.finished }),
      find({ open: true, status: "waiting", limit: limits.open }),
      find({ visibility: "public", status: "active", limit: limits.live }),
      find({ visibility: "public", status: "finished", limit: limits.replays }),
    ]);
    const own = [
      ...active.items.filter(isUsersMove),
      ...active.items.filter((game) => !isUsersMove(game)),
      ...waiting.items.filter((game) => !isInvited(game)),
    ];
    return [
      list("Invitations", waiting.items.filter(isInvited), { isUrgent: true }),
      list("Your games", own, {
        empty: username() ? "None under way." : "Sign in to see them.",
        isUrgent: own.some(isUsersMove),
      }),
      list("Open seats", open.items.filter(isOthers), {
        empty: "Nobody is waiting. A public table with an open seat is listed here.",
        more: moreButton("open", open),
      }),
      list("Watch", live.items.filter(isOthers), { more: moreButton("live", live) }),
      list("Your finished games", finished.items, { more: moreButton("finished", finished) }),
      list(
        "Replays of public games",
        replays.items.filter((game) => isOthers(game) && !wasCalledOff(game)),
        { more: moreButton("replays", replays) },
      ),
    ];
  };
  const refresh = latest(async (signal) => {
    const content = await load(signal).catch(
      (error) => !signal.aborted && errorState(error, () => refresh()),
    );
    if (!signal.aborted) fill(element, content);
  }, lifetime);
  const keepFresh = async () => {
    for (; !lifetime.aborted; await pause(REFRESH_MS, lifetime)) if (!document.hidden) await refresh();
  };
  document.addEventListener("visibilitychange", () => document.hidden || refresh(), { signal: lifetime });
  onUserChange(() => refresh(), lifetime);
  onInboxUpdate(({ event }) => event?.game && !document.hidden && refresh(), lifetime);
  keepFresh();
  return element;
}

/** @param {Summary} game */
const isOthers = (game) => !ownSeats(game).length && !isInvited(game);

/**
 * @param {Summary} game
 * @param {Schema<"System">[]} systems
 */
function line(game, systems) {
  const system = systems.find(({ id }) => id === game.system);
  const isCooperative = Boolean(system?.play?.cooperative);
  const players = game.seats.map((_, seat) => seatName(game, seat)).join(isCooperative ? ", " : " v ");
  const terms = [
    game.rematch_of && game.status === "waiting" && "Rematch",
    system?.name,
    game.format && game.format !== game.system && caption(game.format.replace(`${game.system}.`, "")),
    game.turn_seconds && `${duration(game.turn_seconds)} a move`,
    ago(game.updated_at),
  ];
  const { title, tone } = game.result
    ? outcome(game, isCooperative)
    : isUsersMove(game)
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
