import { h } from "../../core/dom.js";
import { caption, plural } from "../../core/text.js";
import { allegiance, cardLabel, emblem, fact, gauge, seatBar, words } from "../table/parts.js";
import { handKey, prompt, slotKey, spotKey, steps } from "./air-land-sea/steps.js";

/** @typedef {import("../table/contract.js").Scene<Schema<"AirLandSeaView">, Schema<"AirLandSeaAction">>} Scene */

/** @type {Record<string, string>} */
const EMBLEMS = {
  air: "M24 1c2 0 2.5 4 2.5 9L46 15v4l-20-1-.5 7 6 3v3L24 30l-7.5 1v-3l6-3-.5-7-20 1v-4l19.5-5c0-5 .5-9 2.5-9z",
  land: "M14 8h14l2 3h16v2H30l1 3H11zM6 18h32l4 4H2zM3 23h38c0 4-3 6-6 6H9c-3 0-6-2-6-6z",
  sea: "M1 21h46l-6 8H5zM14 20v-5h4V9h3V3h2v6h3v4h5v3h10v1.5h-7V20zM4 16h8v4H8v-2.5H4z",
};

const HAND_SIZE = 6;
const NEWS = ["played", "flipped", "destroyed", "transported", "returned", "ability_lapsed", "battle_ended"];

/** @type {import("../table/contract.js").Table<Schema<"AirLandSeaView">, Schema<"AirLandSeaAction">>} */
export default {
  pitch: "Six cards, three theaters, and the art of withdrawing in time.",
  goal: ({ target }) =>
    `Goal: win battles, by holding two of the three theaters, until you have ${target} points.`,
  primer: [
    ["A turn", "Play a card face up in its own theater, or face down anywhere as a 2 with no ability."],
    [
      "A battle",
      "When both hands are empty, the stronger side takes each theater, and the first player takes ties. Two theaters win the battle, for 6 points (1 in a beginner's game).",
    ],
    ["Withdrawing", "You may withdraw instead of playing. The sooner you do, the less your opponent scores."],
  ],
  options: () => [
    {
      name: "scoring",
      label: "Scoring",
      choices: [
        ["standard", "Standard: first to 12 points"],
        ["extended", "Extended: first to 18 points"],
        ["beginner", "Beginner: first to 3 battles"],
      ],
    },
  ],
  progress: ({ battle, target }) => `Battle ${battle}, playing to ${target}`,
  prompt,
  steps,
  news,
  draw: (scene) =>
    h(
      "div.air-land-sea",
      lastBattle(scene),
      commander(scene, 1 - scene.side),
      h(
        "div.fronts",
        scene.view.theaters.map((theater) => front(scene, theater)),
      ),
      waiting(scene),
      commander(scene, scene.side),
      hand(scene),
    ),
};

/** @param {Schema<"LogEntry">[]} entries */
function news(entries) {
  return entries
    .filter(({ event }) => NEWS.includes(event.type))
    .map(({ version, text }) => ({ version, content: text }));
}

/**
 * @param {Scene} scene
 * @param {number} seat
 */
function commander(scene, seat) {
  const { scores, target, players, first_player } = scene.view;
  const score = scores[seat] ?? 0;
  return seatBar(
    scene,
    seat,
    fact("Points", `${score} / ${target}`),
    gauge("Points", score, target),
    seat === first_player && h("span.badge.warn", scene.isCompact ? "Wins ties" : "First player: wins ties"),
    players[seat]?.air_drop && h("span.badge.info", "Air Drop"),
    fact("Hand", players[seat]?.hand_size),
  );
}

/**
 * @param {Scene} scene
 * @param {Schema<"AirLandSeaFront">} front
 */
function front(scene, { theater, controller, sides }) {
  /** @param {number} seat */
  const cards = (seat) =>
    sides[seat]?.cards.map(({ card, face_down, strength }, index, all) => {
      const isCovered = index < all.length - 1;
      const label = words(
        `${scene.who(seat)}, strength ${strength}${face_down ? ", face down" : ""}${isCovered ? ", covered" : ""}.`,
        card && cardLabel(scene.card(card)),
      );
      const classes = words(face_down && "face-down", isCovered && "covered");
      return tile(scene, { key: spotKey({ seat, theater, index }), card, label, class: classes }, strength);
    });
  /** @param {number} seat */
  const total = (seat) =>
    h(
      "span.total",
      { class: words(allegiance(scene, seat), seat === controller && "leads") },
      h("span.visually-hidden", `${scene.who(seat)}${seat === controller ? " leads with" : " has"} `),
      sides[seat]?.strength,
      Boolean(sides[seat]?.support) &&
        h("small", scene.isCompact ? `(+${sides[seat]?.support})` : `${sides[seat]?.support} by support`),
    );
  const slots = ["Face up", "Face down", "Move here"]
    .map((label) => ({ key: slotKey(theater, label), label, class: "slot" }))
    .filter(({ key }) => scene.isOffered(key) || scene.picked.includes(key))
    .map((slot) => scene.spot(slot, slot.label));
  const enemy = 1 - scene.side;
  return h(
    "section.theater",
    { class: theater, "aria-label": `${caption(theater)} theater` },
    h("div.troops.theirs", cards(enemy)),
    h(
      "div.banner",
      total(enemy),
      h("h2", emblem(EMBLEMS[theater] ?? ""), caption(theater)),
      total(scene.side),
    ),
    h("div.troops.ours", cards(scene.side), slots.length > 0 && h("div.slots", slots)),
  );
}

/**
 * @param {Scene} scene
 * @param {import("../table/contract.js").Spot} spot
 * @param {number} [strength] If it is not the printed one.
 */
function tile(scene, spot, strength) {
  const card = spot.card ? scene.card(spot.card) : null;
  return scene.spot(
    { ...spot, class: words("tile", card?.type, spot.class) },
    h(
      "span.head",
      h("b", strength ?? Number(card?.attributes.strength)),
      h("span", card?.name ?? "Face down"),
    ),
    card && h("span.text", card.text),
    card && emblem(EMBLEMS[card.type] ?? ""),
  );
}

/** @param {Scene} scene */
function hand(scene) {
  const cards = scene.view.players[scene.side]?.hand?.map((card) => {
    const { type, attributes } = scene.card(card);
    const label = `${caption(type)} ${attributes.strength}: ${cardLabel(scene.card(card))}`;
    return tile(scene, { key: handKey(card), card, label });
  });
  return cards && h("div.tiles", { role: "group", "aria-label": "Your hand" }, cards);
}

/**
 * The abilities that have yet to resolve.
 * @param {Scene} scene
 */
function waiting({ view: { pending, queue }, card, who, isCompact }) {
  if (isCompact) return null;
  const then = queue.map((id) => `, then ${card(id).name}`).join("");
  return pending && h("p.aside", `${who(pending.seat)} resolves ${card(pending.source).name}${then}.`);
}

/**
 * The next battle is dealt at once, so this is the only sight of how the last one ended.
 * @param {Scene} scene
 */
function lastBattle(scene) {
  const { view, side, who } = scene;
  // On a narrow screen it gives way to the cards, once the next battle is under way.
  const isCrowded = scene.isCompact && view.players.every(({ hand_size }) => hand_size < HAND_SIZE);
  if (!view.last_battle || (isCrowded && scene.toAct.length > 0)) return null;
  const { battle, winner, points, withdrawal, theaters } = view.last_battle;
  const how = withdrawal ? `${who(1 - winner)} withdrew, and ` : "";
  return h(
    "div.last-battle.row",
    { class: allegiance(scene, winner), role: "group", "aria-label": "Last battle" },
    h("span.grow", h("b", `Battle ${battle}: `), `${how}${who(winner)} won ${plural(points, "point")}.`),
    theaters.map(({ theater, strengths, controller }) =>
      h(
        "span.badge",
        { class: !withdrawal && allegiance(scene, controller) },
        `${caption(theater)} ${strengths[side]}–${strengths[1 - side]}`,
      ),
    ),
  );
}
