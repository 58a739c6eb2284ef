import { h } from "../../core/dom.js";
import { caption } from "../../core/text.js";
import { allegiance, cardLabel, copiesMark, fact, gauge, pile, seatBar, tally } from "../table/parts.js";
import { board } from "./naval/board.js";
import { craftKey, handKey, prompt, steps } from "./naval/steps.js";

/** @typedef {import("../table/contract.js").Scene<Schema<"NavalView">, Schema<"NavalAction">>} Scene */

const [PORT_HP, STARS] = [100, 5];

/** @type {import("../table/contract.js").Table<Schema<"NavalView">, Schema<"NavalAction">>} */
export default {
  pitch: "Launch a fleet, cross the strait and bring down the enemy's port.",
  primer: [
    "Bring the enemy's port from 100 HP to 0. Each turn you gain a star, up to five, and draw a card.",
    "In your Launch phase, pay a card's rank in stars to play it. Ships go in your cove, the two rows nearest you.",
    "In your Move phase, each ship that did not just arrive may sail along its arrows. Sailing onto an enemy starts a battle: each deals its attack (left) against the other's defense (right).",
    "A ship that starts its action in the enemy's farthest row may strike the port for its attack.",
  ],
  options: ({ tier, cards }) => [
    {
      name: "width",
      label: "Board width",
      choices: [3, 4, 5, 6, 7, 8, 9].map((width) => [width, `${width} columns`]),
      initial: 5,
    },
    {
      name: "shared_deck",
      label: "Decks",
      choices: [
        [false, "One for each seat"],
        [true, "Both draw from the first seat's"],
      ],
    },
    {
      name: "alternate_rules",
      label: "Alternate Rules",
      hint: "Up to five, in play from the start in place of the environment deck.",
      many: true,
      choices: cards
        .filter(({ attributes }) => tier !== "ensign" && attributes.lasting)
        .map(({ id, name }) => [id, name]),
    },
  ],
  bringsDeck: (seat, options) => seat === 0 || !options.shared_deck,
  progress: ({ turn, phase }) => (turn ? `Turn ${turn}, ${caption(phase)} phase` : "Placing bases"),
  prompt,
  steps,
  draw: (scene) =>
    h(
      "div.naval",
      fleetBar(scene, 1 - scene.side),
      board(scene),
      fleetBar(scene, scene.side),
      hand(scene),
      scene.view.tier !== "ensign" && reserves(scene),
    ),
};

/**
 * @param {Scene} scene
 * @param {number} seat
 */
function fleetBar(scene, seat) {
  const player = scene.view.players[seat];
  if (!player) return null;
  const { ready, face_up } = player.stars;
  const stars = Array.from({ length: STARS }, (_, index) =>
    h("i", { class: index < ready ? "ready" : index < face_up && "spent" }),
  );
  return seatBar(
    scene,
    seat,
    h("span.port", fact("Port", player.port_hp), gauge("Port HP", player.port_hp, PORT_HP)),
    h("span.stars", { role: "img", "aria-label": `${ready} of ${face_up} stars ready` }, stars),
    player.base_slots != null && fact("Base slots", player.base_slots),
    fact("Hand", player.hand_size),
    fact("Deck", player.deck_size),
    pile(scene, "Discard", player.discard),
  );
}

/** @param {Scene} scene */
function hand(scene) {
  const cards = scene.view.players[scene.side]?.hand;
  const rank = (/** @type {string} */ id) => Number(scene.card(id).attributes.rank);
  const spots = tally(cards ?? [])
    .sort((one, other) => rank(one.card) - rank(other.card))
    .map(({ card, count }) =>
      scene.spot(
        { key: handKey(card), card, label: `Rank ${rank(card)}: ${cardLabel(scene.card(card), count)}` },
        scene.picture(card),
        copiesMark(count),
      ),
    );
  return cards && h("div.hand", { role: "group", "aria-label": "Your hand", "data-scrolls": true }, spots);
}

/**
 * The environment, and both support decks.
 * @param {Scene} scene
 */
function reserves(scene) {
  const { environment, players, priority_seat } = scene.view;
  const conditions = environment.in_play.map(({ card, rounds_left }, index) => {
    const { name, text } = scene.card(card);
    const term = rounds_left == null ? "lasting" : rounds_left > 1 ? `${rounds_left} rounds` : "this round";
    return scene.spot(
      { key: `condition ${index}`, card, class: "condition", label: `${name}, ${term}. ${text}` },
      h("b", name, " ", h("small", term)),
      h("span", text),
    );
  });
  /** @param {number} seat */
  const support = (seat) => {
    const craft = (players[seat]?.support_deck ?? []).map(({ card, count }) => {
      const key = seat === scene.side ? craftKey(card) : `enemy ${craftKey(card)}`;
      const label = cardLabel(scene.card(card), count);
      return scene.spot({ key, card, label, class: "chip" }, scene.card(card).name, h("small", `×${count}`));
    });
    const title = seat === scene.seat ? "Your support deck" : `Support: ${scene.who(seat)}`;
    return (
      craft.length > 0 &&
      h("section", { class: allegiance(scene, seat) }, h("h3", title), h("div.chip-row", craft))
    );
  };
  return h(
    "div.reserves",
    { "data-scrolls": true },
    support(1 - scene.side),
    h(
      "section",
      h("h3", "Environment"),
      conditions.length ? conditions : h("small", "Calm: no card is in play."),
      h(
        "div.row",
        fact("Deck", environment.deck_size),
        pile(scene, "Past", environment.discard),
        fact("Priority", scene.who(priority_seat)),
      ),
    ),
    support(scene.side),
  );
}
