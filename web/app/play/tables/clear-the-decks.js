import { h } from "../../core/dom.js";
import { caption } from "../../core/text.js";
import { fact, pile } from "../table/parts.js";
import { compactCrews, crew } from "./clear-the-decks/crew.js";
import { enemy } from "./clear-the-decks/enemy.js";
import { news } from "./clear-the-decks/news.js";
import { prompt, steps } from "./clear-the-decks/steps.js";

/** @typedef {import("../table/contract.js").Scene<Schema<"ClearTheDecksView">, Schema<"ClearTheDecksAction">>} Scene */

/** @type {[Schema<"ClearTheDecksClass">, string][]} */
const CLASSES = [
  ["cutter", "Cutter: 2 stacks"],
  ["ketch", "Ketch: 2 stacks"],
  ["sloop", "Sloop: 3 stacks"],
  ["schooner", "Schooner: 3 stacks"],
  ["brig", "Brig: 3 stacks"],
  ["corvette", "Corvette: 4 stacks"],
];

/** @type {Record<Schema<"ClearTheDecksHindrance">, string>} */
const HINDRANCES = {
  smoke: "Smoke: no draws or passes",
  misfire: "Misfire",
  no_officers: "No officers",
  no_marines: "No marines",
  no_tactics: "No tactics",
};

/** @type {import("../table/contract.js").Table<Schema<"ClearTheDecksView">, Schema<"ClearTheDecksAction">>} */
export default {
  pitch: "One to four gun crews against an enemy ship. All win, or all lose.",
  goal: () => "Goal: shoot through every stack and destroy its Hull, before the enemy stops all your cannon.",
  primer: [
    [
      "Firing",
      "Pick ammunition, a Ready cannon and a target whose grid marks that size and shot. Hits land when you end your turn. A cannon that fires spends a turn reloading.",
    ],
    [
      "The counterattack",
      "What you leave standing strikes back. Any three tokens remove a cannon, Damage and Boarders counted together, and two Boarders stop it.",
    ],
    ["Teamwork", "Pick a teammate's card to ask for it. On their turn you may pass them one of yours."],
  ],
  options: () => [
    { name: "ship", label: "Enemy ship", choices: CLASSES },
    {
      name: "second_ship",
      label: "Second class",
      hint: "Fills the after stacks of a Second or First Rate.",
      choices: [[undefined, "The smallest that fits"], ...CLASSES],
    },
    {
      name: "variants",
      label: "Alternate formats",
      many: true,
      choices: [
        ["deck_crew", "Deck Crew (three seats)"],
        ["prize_crew", "Down a Prize Crew"],
        ["second_rate", "Second Rate"],
        ["first_rate", "First Rate"],
        ["long_boat", "Long Boat Attack"],
        ["reinforcements", "Reinforcements"],
      ],
    },
  ],
  progress: ({ turn, ship }) => `Turn ${turn}, against a ${caption(ship)}`,
  prompt,
  steps,
  news,
  draw: (scene) => {
    const { length } = scene.view.players;
    const seats = Array.from({ length }, (_, index) => (scene.side + index) % length);
    return h(
      "div.clear-the-decks",
      enemy(scene),
      attack(scene),
      scene.isCompact ? compactCrews(scene, seats) : seats.map((seat) => crew(scene, seat)),
    );
  },
};

/**
 * What this attack has used up and what hinders it, and the decks.
 * @param {Scene} scene
 */
function attack(scene) {
  const { attack, hindrances, player_deck, ship_deck, crew_deck, boarders_deck, removed } = scene.view;
  const spent = [
    attack.officer_used && "Officer used",
    attack.marine_used && "Marine used",
    attack.spare_tactic_used && "Tactic used",
    attack.card_passed && "Card passed",
    attack.cannon_rolled && "Cannon rolled",
  ];
  const used = attack.used.map(({ card }) => card);
  return h(
    "div.row.tally",
    hindrances.map((hindrance) => h("span.badge.bad", HINDRANCES[hindrance])),
    !scene.isCompact && spent.map((text) => text && h("span.badge", text)),
    h("span.grow"),
    pile(scene, scene.isCompact ? "Used" : "Used this turn", used),
    fact("Deck", player_deck.size),
    pile(scene, "Discard", player_deck.discard),
    pile(scene, "Destroyed", [...ship_deck.discard, ...crew_deck.discard, ...boarders_deck.discard]),
    !scene.isCompact && pile(scene, "Out of the game", removed),
  );
}
