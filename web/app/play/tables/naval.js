import { h } from "../../core/dom.js";
import { caption } from "../../core/text.js";
import { cardLabel, copiesMark, fact, gauge, pile, seatBar, tally, words } from "../table/parts.js";
import { board } from "./naval/board.js";
import { news } from "./naval/news.js";
import { GOAL, RULES, whyUnplayable } from "./naval/notes.js";
import { environmentLine, reserves, supportPile } from "./naval/reserves.js";
import { handKey, prompt, steps } from "./naval/steps.js";

/** @typedef {import("../table/contract.js").Scene<Schema<"NavalView">, Schema<"NavalAction">>} Scene */

const PORT_HP = 100;
const STARS = 5;

/** @type {import("../table/contract.js").Table<Schema<"NavalView">, Schema<"NavalAction">>} */
export default {
  pitch: "Launch a fleet, cross the strait and bring down the enemy's port.",
  goal: () => GOAL,
  primer: [
    ["A turn", "You gain a star, up to five, and draw a card. Then come your Launch and Move phases."],
    ["Launch", "Pay a card's rank in stars to play it. Ships go in your cove, the two rows nearest you."],
    [
      "Move",
      "Each ship that did not just arrive may sail along its arrows. Sailing onto an enemy starts a battle: each deals its attack (left) against the other's defense (right). A ship that starts its action in the enemy's farthest row may strike the port for its attack.",
    ],
    ["Support craft (Commander and Captain)", RULES.support_craft],
    ["Environment (Commander and Captain)", RULES.environment],
    ["Bases (Captain)", RULES.base],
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
  news,
  draw: (scene) =>
    h(
      "div.naval",
      fleetBar(scene, 1 - scene.side),
      board(scene),
      scene.isCompact && environmentLine(scene),
      fleetBar(scene, scene.side),
      hand(scene),
      scene.view.tier !== "ensign" && !scene.isCompact && reserves(scene),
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
    h(
      "span.counts",
      player.base_slots != null &&
        h("span", { title: RULES.base }, fact(scene.isCompact ? "Slots" : "Base slots", player.base_slots)),
      !(scene.isCompact && player.hand) && fact("Hand", player.hand_size),
      fact("Deck", player.deck_size),
      pile(scene, "Discard", player.discard),
      scene.isCompact && supportPile(scene, seat),
    ),
  );
}

/** @param {Scene} scene */
function hand(scene) {
  const cards = scene.view.players[scene.side]?.hand;
  const rank = (/** @type {string} */ id) => Number(scene.card(id).attributes.rank);
  const spots = tally(cards ?? [])
    .sort((one, other) => rank(one.card) - rank(other.card))
    .map(({ card, count }) => {
      const note = whyUnplayable(scene, card);
      const spot = {
        key: handKey(card),
        card,
        note,
        class: words(note && scene.actions.length > 0 && "unplayable"),
        label: `Rank ${rank(card)}: ${cardLabel(scene.card(card), count)}`,
      };
      const face = scene.isCompact ? summary(scene.card(card)) : scene.picture(card);
      return scene.spot(spot, face, copiesMark(count));
    });
  return cards && h("div.hand", { role: "group", "aria-label": "Your hand", "data-scrolls": true }, spots);
}

/**
 * A card in the hand, where there is no room for its picture.
 * @param {Schema<"GameCard">} card
 */
function summary({ name, type, attributes: { rank, attack, defense } }) {
  const kind = defense == null ? caption(type) : `${attack ?? 0}/${defense}`;
  return [h("b.truncate", name), h("small", h("b", `${rank}★`), ` ${kind}`)];
}
