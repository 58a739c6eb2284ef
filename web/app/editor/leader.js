// Asks for a format's anchors, such as its leader, before any other card, since they decide what the deck may take.

import { fill, h } from "../core/dom.js";
import { button } from "../ui/controls.js";

/** @typedef {Schema<"DeckStats">["anchors"][number]} Anchor */

/**
 * @param {Anchor[]} anchors
 * @param {() => void} onChange Called when `wanted` has changed.
 */
export function leaderStep(anchors, onChange) {
  /** @type {Set<string>} */
  const skipped = new Set();
  const element = h("div.leader-step", { role: "status" });
  const find = () => anchors.find(({ name, cards }) => cards.length === 0 && !skipped.has(name));
  let wanted = find();

  function draw() {
    element.hidden = !wanted;
    if (!wanted) return fill(element);
    fill(
      element,
      h(
        "div.grow",
        h("h2", `Choose your ${wanted.name.replaceAll("_", " ")}`),
        h("small", "It decides which cards the deck can take."),
      ),
      button("Later", skip, { class: "small" }),
    );
  }

  function update() {
    const before = wanted;
    wanted = find();
    if (wanted?.name === before?.name && wanted?.of === before?.of) return;
    draw();
    onChange();
  }

  function skip() {
    if (wanted) skipped.add(wanted.name);
    update();
  }

  draw();
  return {
    element,
    skip,
    /** The query for the cards to choose among, or none. */
    query: () => wanted?.of ?? "",
    /** The zone that the chosen card must be put in, if it matters. */
    zone: () => wanted?.zone ?? undefined,
    /** @param {Anchor[]} known */
    show(known) {
      anchors = known;
      update();
    },
    /**
     * An optimistic update: moves on without waiting for the next stats.
     * @param {Card} card
     */
    choose(card) {
      anchors = anchors.map((anchor) =>
        anchor.name === wanted?.name ? { ...anchor, cards: [card.id] } : anchor,
      );
      update();
    },
  };
}
