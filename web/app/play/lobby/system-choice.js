// Which game a new table is for.

import { h } from "../../core/dom.js";
import { username } from "../../core/session.js";
import { field, select } from "../../ui/controls.js";

/** @import { Offering } from "../lobby.js" */

/** How many of the user's own games get a tile. */
const OWN_TILES = 4;

/**
 * Tiles for the built-in games and the user's own, and a list of all that others have published.
 * @param {Offering[]} offerings
 * @param {string} chosen
 * @param {(id: string) => unknown} choose
 */
export function systemChoice(offerings, chosen, choose) {
  const own = offerings
    .filter(({ system }) => system.owner && system.owner === username())
    .slice(0, OWN_TILES);
  /** @param {Offering} offering */
  const hasTile = (offering) =>
    offering.system.play || offering.system.id === chosen || own.includes(offering);
  /** @type {[string, string][]} */
  const others = offerings
    .filter((offering) => !hasTile(offering))
    .map(({ system }) => [system.id, `${system.name}, by ${system.owner}`]);
  /** @param {Offering} offering */
  const tile = ({ system: { id, name }, table }) => {
    const radio = {
      type: "radio",
      name: "system",
      checked: id === chosen,
      "data-key": id,
      onchange: () => choose(id),
    };
    return h("label", h("input", radio), h("b", name), h("small", table.pitch));
  };
  return [
    h("fieldset.systems", h("legend.visually-hidden", "Game"), offerings.filter(hasTile).map(tile)),
    others.length > 0 && field("More games", select([["", "Choose one…"], ...others], "", choose)),
  ];
}
