// The dialogs for a deck that was saved or deleted elsewhere while it was being edited.

import { getFormat } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { ago } from "../core/text.js";
import { changeList, detailChanges } from "../decks/changes.js";
import { difference } from "../decks/list.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { deferred, notice } from "../ui/states.js";
import { changedDetails } from "./content.js";

/** @import { Content } from "./content.js" */

/** @returns {Promise<true | undefined>} */
export function askAboutDeletion() {
  return openDialog("This deck is gone", (close) => [
    h("p", "It has been deleted since you opened it. Your draft is still here."),
    h(
      "div.row.end",
      button("Save as a new deck", () => close(true), { class: "primary" }),
    ),
  ]);
}

/**
 * @param {Deck} base
 * @param {Content} mine
 * @param {Deck} theirs
 * @returns {Promise<"merge" | "overwrite" | "copy" | undefined>}
 */
export async function askAboutConflict(base, mine, theirs) {
  // Lists from two systems cannot be one deck.
  const canMerge = (await getFormat(mine.format)).system === theirs.system;
  const clashes = changedDetails(mine, theirs).filter(
    (field) =>
      (field === "name" || field === "format") &&
      mine[field] !== base[field] &&
      theirs[field] !== base[field],
  );
  /**
   * @param {string} title
   * @param {Content} content
   */
  const side = (title, content) =>
    h(
      "section.panel.stack.tight",
      { "aria-label": title },
      h("h3", title),
      deferred(async () => [
        await changeList(difference(base.cards, content.cards)),
        await detailChanges(base, content),
      ]),
    );
  /** @param {(choice?: "merge" | "overwrite" | "copy") => void} close */
  const content = (close) => [
    h(
      "p",
      `Revision ${theirs.revision} was saved ${ago(theirs.updated_at)}, while you were editing revision ${base.revision}. It stays in the history whatever you choose.`,
    ),
    h("div.columns", side("Changed elsewhere", theirs), side("Changed here", mine)),
    canMerge && [
      h(
        "small",
        "A merge keeps both sides' notes and tags. Where both changed the same card, it takes your count.",
      ),
      clashes.length > 0 &&
        notice("warn", `Both sides changed the ${clashes.join(" and the ")}. A merge keeps yours.`),
    ],
    h(
      "div.row.end",
      button("Save mine as a new deck", () => close("copy")),
      button("Keep only mine", () => close("overwrite")),
      canMerge && button("Merge both", () => close("merge"), { class: "primary", autofocus: true }),
    ),
  ];
  return openDialog("This deck was saved elsewhere", content, { wide: true });
}
