// One seat's cannon and hand.

import { h } from "../../../core/dom.js";
import { caption } from "../../../core/text.js";
import { cardLabel, copiesMark, emblem, fact, seatBar, tally, words } from "../../table/parts.js";
import { cannonKey, cardKey } from "./steps.js";

/** @import { Scene } from "../clear-the-decks.js" */

const CANNON =
  "M7 13 43 3l2 7-34 12c-5 1-8-7-4-9zM12 23l17-6 4 7v2H10zM15 24a4 4 0 1 0 .1 0zM29 24a4 4 0 1 0 .1 0z";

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
    if (!isOwn)
      return scene.spot({ ...spot, class: "chip" }, shot, card.name, count > 1 && h("small", `×${count}`));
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
      isOwn ? "div.plates" : "div.chip-row",
      { role: "group", "aria-label": `Hand of ${scene.who(seat)}`, style: { "--cards": cards.length } },
      cards,
    ),
  );
}

/**
 * @param {Scene} scene
 * @param {Schema<"ClearTheDecksCannon">} cannon
 * @param {string} key
 */
function cannon(scene, { size, ready, damage, boarders, this_turn }, key) {
  const { token_limit, boarder_limit } = scene.view;
  const isFired = Boolean(this_turn?.shots);
  const state = boarders >= boarder_limit ? "Overrun" : isFired ? "Fired" : ready ? "Ready" : "Reloading";
  const drill = Object.entries(this_turn ?? {}).flatMap(([name, value]) =>
    value === true ? caption(name) : [],
  );
  /** @type {(name: string, count: number) => Child} */
  const tokens = (name, count) =>
    h(
      "span.tokens",
      { class: name, title: caption(name) },
      Array.from({ length: token_limit }, (_, index) => h("i", { class: index < count && "on" })),
      h("span", name),
    );
  const label = [`${size} pounder`, state, `damage ${damage}`, `boarders ${boarders}`, ...drill].join(", ");
  return scene.spot(
    { key, label, class: words("cannon", state !== "Ready" && "idle") },
    h("span.piece", h("b", size), emblem(CANNON)),
    h("span.condition", h("b", state), tokens("damage", damage), tokens("boarders", boarders)),
    drill.length > 0 && h("small", drill.join(", ")),
  );
}
