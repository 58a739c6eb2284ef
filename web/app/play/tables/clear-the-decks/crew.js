// One seat's cannon and hand.

import { h } from "../../../core/dom.js";
import { caption, plural } from "../../../core/text.js";
import { cardLabel, copiesMark, emblem, fact, seatBar, tally, words } from "../../table/parts.js";
import { cannonKey, cardKey, crewKey } from "./steps.js";

/** @import { Scene } from "../clear-the-decks.js" */

const CANNON =
  "M7 13 43 3l2 7-34 12c-5 1-8-7-4-9zM12 23l17-6 4 7v2H10zM15 24a4 4 0 1 0 .1 0zM29 24a4 4 0 1 0 .1 0z";

const DRILLS = {
  double_shot: "Double shot",
  any_size: "Any size",
  any_shot: "Any shot",
  fast_reload: "Fast reload",
  braced: "Braced",
  tactic: "Tactic used",
};

/**
 * On a narrow screen one crew is shown in full, and a row of buttons leads to the others.
 * @param {Scene} scene
 * @param {number[]} seats
 */
export function compactCrews(scene, seats) {
  const { picked, draft, view } = scene;
  const asked = seats.find((seat) => picked[0] === crewKey(seat));
  const shown = asked ?? (picked.length ? scene.side : (draft.crew ?? scene.seat ?? view.active_seat));
  const tabs = seats.map((seat) => {
    const onIdle = () => {
      draft.crew = seat;
      if (picked[0]) scene.pick(picked[0]);
      scene.redraw();
    };
    const cannon = view.players[seat]?.cannon ?? [];
    const spot = { key: crewKey(seat), label: `Crew of ${scene.who(seat)}`, onIdle };
    return scene.spot(
      { ...spot, class: words("chip crew-tab", seat === shown && "shown") },
      h("span.truncate", h("i.lamp", { class: scene.toAct.includes(seat) && "lit" }), scene.who(seat)),
      h("small", `${cannon.length} cannon`),
    );
  });
  return [seats.length > 1 && h("div.crew-tabs", tabs), crew(scene, shown)];
}

/**
 * @param {Scene} scene
 * @param {number} seat
 */
export function crew(scene, seat) {
  const player = scene.view.players[seat];
  if (!player) return null;
  const isOwn = seat === scene.seat;
  const cards = tally(player.hand ?? []).map(({ card: id, count }) => {
    const card = scene.card(id);
    const spot = { key: cardKey(seat, id), card: id, label: cardLabel(card, count) };
    const shot = card.type === "ammunition" && h("i.shot", { class: card.attributes.shot });
    if (!isOwn || scene.isCompact)
      return scene.spot(
        { ...spot, class: `chip ${card.type}` },
        shot,
        card.name,
        count > 1 && h("small", `×${count}`),
      );
    return scene.spot(
      { ...spot, class: `plate ${card.type}` },
      h("b.head", card.name, h("small", caption(card.type))),
      shot || h("span.text", card.text),
      copiesMark(count),
    );
  });
  return h(
    "section.gun-crew",
    { class: isOwn && "own" },
    !scene.isCompact &&
      seatBar(
        scene,
        seat,
        scene.view.attack.declined.includes(seat) && h("span.badge", "Declined"),
        fact("Hand", `${player.hand_size} / ${player.hand_limit ?? "no limit"}`),
      ),
    h(
      "div.battery",
      player.cannon.map((piece, place) => cannon(scene, piece, cannonKey(seat, place))),
      player.cannon.length === 0 && h("small", "No cannon left."),
    ),
    h(
      isOwn && !scene.isCompact ? "div.plates" : "div.chip-row",
      { role: "group", "aria-label": `Hand of ${scene.who(seat)}`, style: { "--cards": cards.length } },
      cards,
    ),
  );
}

/**
 * @param {Scene} scene
 * @param {Schema<"ClearTheDecksCannon">} piece
 * @param {string} key
 */
function cannon(scene, piece, key) {
  const { size, damage, boarders, this_turn } = piece;
  const state = stateOf(piece, scene.view);
  const drills = Object.entries(DRILLS).flatMap(([name, text]) =>
    Reflect.get(this_turn ?? {}, name) ? text : [],
  );
  // Both kinds count towards one limit, so they share one row.
  const tokens = Array.from({ length: scene.view.token_limit }, (_, index) =>
    h("i", { class: index < damage ? "damage" : index < damage + boarders && "boarder" }),
  );
  const harm = [damage > 0 && `${damage} damage`, boarders > 0 && plural(boarders, "boarder")].filter(
    Boolean,
  );
  const label = [`${size} pounder`, state, `damage ${damage}`, `boarders ${boarders}`, ...drills].join(", ");
  return scene.spot(
    { key, label, class: words("cannon", state !== "Ready" && "idle") },
    h("span.piece", h("b", size), emblem(CANNON)),
    h("span.condition", h("b", state), h("span.tokens", tokens), h("small", harm.join(", "))),
    drills.length > 0 && h("small", drills.join(", ")),
  );
}

/**
 * "Ready" only if it can fire now.
 * @param {Schema<"ClearTheDecksCannon">} cannon
 * @param {Schema<"ClearTheDecksView">} view
 */
function stateOf({ ready, boarders, this_turn }, { boarder_limit }) {
  const { shots = 0, double_shot = false, inactive = false } = this_turn ?? {};
  if (boarders >= boarder_limit) return "Overrun";
  if (!ready) return "Reloading";
  if (inactive) return "Cannot fire";
  return shots >= (double_shot ? 2 : 1) ? "Fired" : "Ready";
}
