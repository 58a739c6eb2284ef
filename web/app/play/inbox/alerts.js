// Tells the user, on any page, of what waits: a count on the Play link and in the tab's title, and a toast.

import { fill, h } from "../../core/dom.js";
import { navigate, setTitleCount } from "../../core/router.js";
import { username } from "../../core/session.js";
import { toast } from "../../ui/toast.js";
import { duration, ending, hasOtherUsers, isUsersMove, seatNames, wasCalledOff } from "../seats.js";
import { isOpenGame, onInboxUpdate, pendingGames, startInbox } from "./feed.js";

export function startAlerts() {
  document.querySelector('.masthead nav a[href="/play"]')?.append(inboxBadge());
  let lastAnnounced = "";
  onInboxUpdate(({ event }) => {
    setTitleCount(pendingGames().length);
    const game = event?.game;
    if (!game || !hasOtherUsers(game) || isOpenGame(game.id) || document.hidden) return;
    // One change can be two events: a game begins, and it is the user's move.
    const change = `${game.id} ${game.version}`;
    const text = announcement(event.type, game);
    if (!text || change === lastAnnounced) return;
    lastAnnounced = change;
    toast(text, { action: { label: "Open", run: () => navigate(`/games/${game.id}`) } });
  });
  startInbox();
}

/**
 * The number of games that need the user, if there are any.
 * @param {{ except?: string, signal?: AbortSignal }} [options] `except` is a game to leave out.
 */
export function inboxBadge({ except, signal } = {}) {
  const element = h("span.inbox-badge");
  const show = () => {
    const { length } = pendingGames().filter((id) => id !== except);
    element.hidden = length === 0;
    fill(element, length > 0 && [length, h("span.visually-hidden", " waiting for you")]);
  };
  onInboxUpdate(show, signal);
  show();
  return element;
}

/**
 * @param {Schema<"UserEvent">["type"]} type
 * @param {Schema<"GameSummary">} game
 */
function announcement(type, game) {
  const otherSeats = game.seats.flatMap(({ user, invite }, seat) =>
    (user ?? invite ?? username()) === username() ? [] : seat,
  );
  const others = seatNames(game, otherSeats);
  const clock = game.turn_seconds ? ` You have ${duration(game.turn_seconds)} for each move.` : "";
  switch (type) {
    case "invitation":
      return `${game.creator} invites you to a game.`;
    case "rematch_offer":
      return `${game.creator} offers a rematch.`;
    case "game_started":
      return `Your game with ${others} has begun${isUsersMove(game) ? ", and it is your move" : ""}.${clock}`;
    case "your_turn":
      return `It is your move in the game with ${others}.${clock}`;
    case "game_ended":
      return `The game with ${others} is ${wasCalledOff(game) ? "called off" : "over"}. ${ending(game.result?.reason ?? "")}.`;
    default:
      return null;
  }
}
