// The dialog for a deck's write-up and tags.

import { MARKDOWN_HINT, markdownViews } from "../community/markdown.js";
import { api } from "../core/api.js";
import { lookUpCards } from "../core/catalogue.js";
import { fill, h, loadStyles } from "../core/dom.js";
import { itemsOf } from "../core/text.js";
import { idsOf } from "../decks/list.js";
import { field, form, segments, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { deferred, notice } from "../ui/states.js";

/** @import { Draft } from "./draft.js" */

const MOST_TAGS = 20;
const LONGEST_TAG = 40;

/**
 * Why a save would refuse some tags, to be said beside their field.
 * @param {string[]} tags
 */
function tagFault(tags) {
  if (tags.length > MOST_TAGS) return `A deck has at most ${MOST_TAGS} tags.`;
  const long = tags.find((tag) => [...tag].length > LONGEST_TAG);
  return long ? `“${long}” is longer than ${LONGEST_TAG} characters.` : "";
}

/**
 * @param {Draft} draft
 * @param {System} system
 */
export async function showNotes(draft, system) {
  const [cards] = await Promise.all([
    lookUpCards(idsOf(draft.content.cards)),
    loadStyles("community/community"),
  ]);
  const description = h("textarea", {
    rows: 12,
    maxlength: 10_000,
    value: draft.content.description,
    autofocus: true,
  });
  const tags = h("input", { value: draft.content.tags.join(", ") });
  const keep = () => {
    draft.edit({ description: description.value, tags: [...new Set(itemsOf(tags.value))] }, "notes");
    tags.setCustomValidity(tagFault(draft.content.tags));
  };
  // Closing the dialog any way at all keeps what was typed.
  for (const control of [description, tags]) control.addEventListener("input", keep);

  const links = linkMenu([...cards.values()], description, keep);
  const writing = field("Notes", description, MARKDOWN_HINT);
  const previewing = h("div.markdown-preview", { hidden: true });
  const modes = segments(
    "Mode",
    [
      ["write", "Write"],
      ["preview", "Preview"],
    ],
    "write",
    (mode) => {
      writing.hidden = mode === "preview";
      previewing.hidden = !writing.hidden;
      links.hidden = writing.hidden || cards.size === 0;
      fill(previewing, writing.hidden && deferred(() => preview(draft, system)));
    },
  );
  return openDialog(
    "Notes and tags",
    (close) =>
      form(
        close,
        h("div.row.spread", modes, links),
        writing,
        previewing,
        field("Tags", tags, "Separated by commas."),
        h("button.primary", "Done"),
      ),
    { wide: true },
  );
}

/**
 * Writes a link to one of the deck's cards at the caret.
 * @param {Card[]} cards
 * @param {HTMLTextAreaElement} text
 * @param {() => void} onInput
 */
function linkMenu(cards, text, onInput) {
  /** @type {[string, string][]} A name that holds a link's own marks is given by its id. */
  const options = cards.map(({ id, name }) => [/[[\]|\\]/.test(name) ? id : name, name]);
  options.sort((a, b) => a[1].localeCompare(b[1]));
  /** @param {string} target */
  const insert = (target) => {
    text.setRangeText(`[[${target}]]`, text.selectionStart, text.selectionEnd, "end");
    text.focus();
    menu.value = "";
    onInput();
  };
  const menu = select([["", "Link a card…"], ...options], "", insert, {
    "aria-label": "Link a card",
    hidden: cards.length === 0,
  });
  return menu;
}

/**
 * @param {Draft} draft
 * @param {System} system
 */
async function preview({ content: { format, cards, description } }, system) {
  const { html, unknown_cards } = await api.post("/decks/write-up", { body: { format, cards, description } });
  return h(
    "div.stack",
    unknown_cards.length > 0 &&
      notice("warn", `No card is called ${unknown_cards.map((name) => `“${name}”`).join(" or ")}.`),
    html ? await markdownViews([html], system) : h("p.muted", "Nothing is written yet."),
  );
}
