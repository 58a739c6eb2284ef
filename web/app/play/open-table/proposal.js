// What one player has asked the others to agree to.

import { h } from "../../core/dom.js";
import { button } from "../../ui/controls.js";
import { ownSeats, seatName, seatNames } from "../seats.js";

/** @import { View } from "./model.js" */

/**
 * @param {NonNullable<View["proposal"]>} proposal
 * @param {import("./session.js").TableSession} session
 */
export function proposalBanner({ seat, request, waiting_for }, session) {
  const { game, log } = session;
  const own = ownSeats(game);
  const asked = waiting_for.find((other) => own.includes(other));
  const isOwn = own.includes(seat);
  let what = "to start again with the latest cards.";
  if (request.type === "undo") {
    const entries = log.filter(({ version }) => version === game.version - request.versions_ago);
    what = entries.length
      ? `to take back: “${entries.map(({ text }) => text).join(" ")}”`
      : "to take back a move.";
  } else if (request.type === "result") {
    const { winners } = request;
    what = `to end the game as ${winners.length ? `a win for ${seatNames(game, winners)}` : "a draw"}.`;
  }
  /** @type {(label: string, type: "accept" | "decline", as: number) => Child} */
  const answer = (label, type, as) =>
    button(label, () => session.act({ type }, as), {
      class: type === "accept" ? "small primary" : "small",
      "data-key": label,
    });
  return h(
    "section.proposal.row",
    { "aria-label": "Proposal" },
    h("span.grow", { role: "status" }, isOwn ? `You ask ${what}` : `${seatName(game, seat)} asks ${what}`),
    asked !== undefined && !isOwn
      ? [answer("Agree", "accept", asked), answer("Decline", "decline", asked)]
      : [
          h("small", `Waiting for ${seatNames(game, waiting_for)}`),
          isOwn && answer("Withdraw", "decline", seat),
        ],
  );
}
