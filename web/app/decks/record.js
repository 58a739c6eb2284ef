// How a deck has fared. The owner's games and other people's are kept apart, and so are bot games.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { username } from "../core/session.js";
import { plural } from "../core/text.js";
import { shareChart } from "../ui/charts.js";

/** @typedef {Schema<"Score">} Score */
/** @typedef {Omit<Schema<"DeckRecord">, "revisions">} Scores */

/**
 * Nothing, if the deck has never been played.
 * @param {Deck} deck
 * @param {AbortSignal} signal
 */
export async function deckRecord({ id, author, starter }, signal) {
  const record = await api.get("/decks/{id}/record", { path: { id }, signal });
  const owner = author === username() ? "You" : author;
  const others = starter ? "Players" : "Other players";
  /** @type {[label: string, pick: (scores: Scores) => Score][]} */
  const kinds = [
    [`${owner} against people`, (scores) => scores],
    [`${owner} in bot games`, (scores) => scores.against_bots],
    [`${others} against people`, (scores) => scores.by_others],
    [`${others} in bot games`, (scores) => scores.by_others.against_bots],
  ];
  const parts = kinds.flatMap(([label, pick]) => {
    const { games, wins, draws, losses } = pick(record);
    if (!games) return [];
    const revisions = record.revisions.filter((scores) => pick(scores).games > 0);
    return h(
      "div.stack.tight",
      { role: "group", "aria-label": label },
      h("p", h("b", label), `: ${plural(games, "game")}`),
      shareChart([
        { label: "Won", value: wins },
        { label: "Drawn", value: draws, tone: 3 },
        { label: "Lost", value: losses, tone: 4 },
      ]),
      record.revisions.length > 1 &&
        revisions.map((scores) =>
          h("small", `Revision ${scores.revision}: won ${pick(scores).wins} of ${pick(scores).games}`),
        ),
    );
  });
  return parts.length > 0 && h("section.stack", h("h3", "Record"), parts);
}
