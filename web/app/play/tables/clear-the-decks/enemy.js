// The enemy's vessels, each a row of stacks.

import { h } from "../../../core/dom.js";
import { caption, plural } from "../../../core/text.js";
import { cardLabel, words } from "../../table/parts.js";
import { stackKey } from "./steps.js";

/** @import { Scene } from "../clear-the-decks.js" */

/** How many stacks fit side by side on a phone. */
const MOST_ABREAST = 4;
const SIZES = ["18", "24", "36"];
const SHOTS = ["round", "chain", "grape"];
/** The sentence of a card's text that its drawn grid makes needless. */
const GRID_IN_WORDS = /^Destroyed by [^.]*\.\s*/;
/** These need a soft hyphen to fit a narrow card. */
const LONG_WORDS = /(counter(?=attack)|conse(?=quence))/gi;

/** @param {Scene} scene */
export function enemy(scene) {
  const { stacks, ship, second_ship } = scene.view;
  const names = {
    ship: [ship, second_ship].flatMap((name) => (name ? caption(name) : [])).join(" and "),
    long_boat: "Long boat",
    reinforcement: "Reinforcement",
  };
  if (scene.isCompact) {
    const columns = stacks.length > MOST_ABREAST ? Math.ceil(stacks.length / 2) : stacks.length;
    const plates = stacks.map((part, place) => stack(scene, part, place));
    return h("div.enemy", h("div.stacks", { style: { "--stacks": columns } }, plates));
  }
  const vessels = Map.groupBy(stacks.entries(), ([, { vessel }]) => vessel);
  return h(
    "div.enemy",
    [...vessels].map(([vessel, parts]) =>
      h(
        "section.vessel",
        { style: { "--stacks": parts.length } },
        h(
          "div.stacks",
          parts.map(([place, part]) => stack(scene, part, place)),
        ),
        h("h2.keel", names[vessel]),
      ),
    ),
  );
}

/**
 * @param {Scene} scene
 * @param {Schema<"ClearTheDecksStack">} stack
 * @param {number} place
 */
function stack(scene, { top, size, section, hull, hit, silenced, guarded, beneath }, place) {
  const card = top ? scene.card(top) : null;
  const pairs = card?.attributes.grid;
  const states = [hit && "Hit", silenced && "Silenced", guarded && "Guarded"];
  const known = beneath.flatMap((id) => (id ? scene.card(id).name : []));
  const title = `${place + 1} ${caption(section)}`;
  const label = words(
    `Stack ${title}, ${plural(size, "card")}.`,
    card ? cardLabel(card) : size ? "Face down." : "Empty.",
    Array.isArray(pairs) && `Falls to ${pairs.join(", ")}.`,
    ...states,
  );
  return h(
    "div.enemy-stack",
    h("div.row.spread", h("h3.truncate", title), h("small", { title: plural(size, "card") }, `×${size}`)),
    h(
      "span.layers",
      { class: hull && "has-hull" },
      Array.from({ length: size }, () => h("i")),
    ),
    scene.spot(
      {
        key: stackKey(place),
        card: top,
        label,
        class: words("plate", card?.type ?? "face-down", hit && "hit"),
      },
      card
        ? [
            h("b.head", card.name, h("small", caption(card.type))),
            h("span.text", card.text.replace(GRID_IN_WORDS, "").replace(LONG_WORDS, "$1\u00ad")),
          ]
        : h("span.text", size ? "Face down" : "Empty"),
      Array.isArray(pairs) && (scene.isCompact ? shotsBySize(pairs) : grid(pairs)),
      h(
        "span.states",
        states.map((state) => state && h("span", state)),
      ),
    ),
    known.length > 0 && h("small.beneath", `Over ${known.join(", ")}`),
  );
}

/**
 * The pairs of size and shot that destroy a card.
 * @param {string[]} pairs
 */
function grid(pairs) {
  return h(
    "span.attack-grid",
    h("span"),
    SHOTS.map((shot) => h("span", shot)),
    SIZES.map((size) => [
      h("span", size),
      SHOTS.map((shot) => h("span.cell", pairs.includes(`${size}-${shot}`) && h("i.shot", { class: shot }))),
    ]),
  );
}

/**
 * The grid in one row: each size above the kinds of shot with which it destroys the card.
 * @param {string[]} pairs
 */
function shotsBySize(pairs) {
  const columns = SIZES.map((size) => {
    const shots = SHOTS.filter((shot) => pairs.includes(`${size}-${shot}`));
    return h(
      "span",
      { class: shots.length > 0 && "hits" },
      h("b", size),
      shots.map((shot) => h("i.shot", { class: shot })),
    );
  });
  return h("span.shots-by-size", columns);
}
