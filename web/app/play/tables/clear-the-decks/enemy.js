// The enemy's vessels, each a row of stacks.

import { h } from "../../../core/dom.js";
import { caption, plural } from "../../../core/text.js";
import { cardLabel, words } from "../../table/parts.js";
import { stackKey } from "./steps.js";

/** @import { Scene } from "../clear-the-decks.js" */

const SIZES = ["18", "24", "36"];
const SHOTS = ["round", "chain", "grape"];
/** The sentence of a card's text that its drawn grid makes needless. */
const GRID_IN_WORDS = /^Destroyed by [^.]*\.\s*/;

/** @param {Scene} scene */
export function enemy(scene) {
  const { stacks, ship, second_ship } = scene.view;
  const names = {
    ship: [ship, second_ship].flatMap((name) => (name ? caption(name) : [])).join(" and "),
    long_boat: "Long boat",
    reinforcement: "Reinforcement",
  };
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
    h("div.row.spread", h("h3", title), h("small", { title: plural(size, "card") }, `×${size}`)),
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
            h("span.text", card.text.replace(GRID_IN_WORDS, "")),
          ]
        : h("span.text", size ? "Face down" : "Empty"),
      Array.isArray(pairs) && grid(pairs),
      h(
        "span.states",
        states.map((state) => state && h("span", state)),
      ),
    ),
    known.length > 0 && h("small", `Over ${known.join(", ")}`),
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
