// The environment, and both support decks.

import { h } from "../../../core/dom.js";
import { allegiance, cardLabel, fact, pile } from "../../table/parts.js";
import { RULES } from "./notes.js";
import { craftKey } from "./steps.js";

/** @import { Scene } from "../naval.js" */

/** @param {Scene} scene */
export function reserves(scene) {
  const { environment, priority_seat } = scene.view;
  return h(
    "div.reserves",
    { "data-scrolls": true },
    supportDeck(scene, 1 - scene.side),
    h(
      "section",
      h("h3", "Environment"),
      h("small", "A new card each round, for both fleets."),
      environment.in_play.length ? conditions(scene) : h("small", "Calm: no card is in play."),
      h(
        "div.row",
        fact("Deck", environment.deck_size),
        pile(scene, "Past", environment.discard),
        fact("Priority", scene.who(priority_seat)),
      ),
    ),
    supportDeck(scene, scene.side),
  );
}

/**
 * The environment in one line, for a narrow screen.
 * @param {Scene} scene
 */
export function environmentLine(scene) {
  const cards = conditions(scene);
  return cards.length > 0 && h("div.environment-line", { role: "group", "aria-label": "Environment" }, cards);
}

/**
 * A support deck as a pile, for a narrow screen. A craft that can be deployed is offered in the prompt.
 * @param {Scene} scene
 * @param {number} seat
 */
export function supportPile(scene, seat) {
  const ids =
    scene.view.players[seat]?.support_deck.flatMap(({ card, count }) => Array(count).fill(card)) ?? [];
  return ids.length > 0 && pile(scene, "Craft", ids);
}

/** @param {Scene} scene */
function conditions(scene) {
  return scene.view.environment.in_play.map(({ card, rounds_left }, index) => {
    const { name, text } = scene.card(card);
    const term = rounds_left == null ? "lasting" : rounds_left > 1 ? `${rounds_left} rounds` : "this round";
    const spot = {
      key: `condition ${index}`,
      card,
      label: `${name}, ${term}. ${text}`,
      note: RULES.environment,
    };
    return scene.isCompact
      ? scene.spot({ ...spot, class: "chip" }, h("span.truncate", name))
      : scene.spot({ ...spot, class: "condition" }, h("b", name, " ", h("small", term)), h("span", text));
  });
}

/**
 * @param {Scene} scene
 * @param {number} seat
 */
function supportDeck(scene, seat) {
  const craft = (scene.view.players[seat]?.support_deck ?? []).map(({ card, count }) => {
    const key = seat === scene.side ? craftKey(card) : `enemy ${craftKey(card)}`;
    const spot = { key, card, label: cardLabel(scene.card(card), count), note: RULES.support_craft };
    return scene.spot({ ...spot, class: "chip" }, scene.card(card).name, h("small", `×${count}`));
  });
  const isOwn = seat === scene.seat;
  return (
    craft.length > 0 &&
    h(
      "section",
      { class: allegiance(scene, seat) },
      h("h3", isOwn ? "Your support deck" : `Support: ${scene.who(seat)}`),
      isOwn && h("small", "Deploy cards bring these in."),
      h("div.chip-row", craft),
    )
  );
}
