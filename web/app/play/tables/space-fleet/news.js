// Each volley as one item: its dice, and what it did.

import { h } from "../../../core/dom.js";
import { allegiance } from "../../table/parts.js";

/** @import { NewsItem } from "../../table/contract.js" */

/**
 * @param {Schema<"LogEntry">[]} entries
 * @param {import("./steps.js").Position} position
 */
export function news(entries, position) {
  /** @type {(NewsItem & { content: Child[] })[]} */
  const items = [];
  /** @param {number} id */
  const name = (id) => {
    const unit = position.view.units[id];
    return unit && h("b", { class: allegiance(position, unit.seat) }, unit.name);
  };
  /** @type {(face: number, isMiss?: boolean) => Child} */
  const die = (face, isMiss) => h("i.rolled", { class: isMiss && "miss" }, face);
  /** The highest face that misses in the latest volley. */
  let missesUpTo = 0;

  for (const { event: anyEvent, version, text } of entries) {
    const event = /** @type {Schema<"SpaceFleetEvent">} */ (anyEvent);
    const start = (/** @type {Child[]} */ ...content) => items.push({ version, content });
    const extend = (/** @type {Child[]} */ ...content) => {
      const last = items.pop();
      start(last?.content, " ", content);
    };
    switch (event.type) {
      case "fired": {
        const { unit, target, dice, misses_up_to } = event.volley;
        missesUpTo = misses_up_to;
        const faces = dice.map(({ face }) => die(face, face <= misses_up_to));
        const hits = dice.filter(({ face }) => face > misses_up_to).length;
        start(name(unit), " → ", name(target), " ", h("span.roll", faces), hits === 0 && " No hit.");
        break;
      }
      case "dived":
        start(name(event.unit), " dives into ", name(event.target), " ", die(event.roll));
        break;
      case "charged":
        start(
          name(event.unit),
          " charges ",
          h(
            "span.roll",
            event.rolls.map((face) => die(face)),
          ),
        );
        break;
      case "rerolled":
        extend(
          "Reroll: ",
          die(event.from, true),
          die(event.to, event.roll === "hit" && event.to <= missesUpTo),
        );
        break;
      case "damage_rolled":
        extend(`for ${event.damage} damage.`);
        break;
      case "shield_damaged":
        extend(`Shield −${event.damage}.`);
        break;
      case "hull_damaged":
        extend(`Hull −${event.damage}.`);
        break;
      case "destroyed":
        extend(name(event.unit), " is destroyed.");
        break;
      case "card_played":
      case "repair_rolled":
      case "save_rolled":
        start(text);
    }
  }
  return items;
}
