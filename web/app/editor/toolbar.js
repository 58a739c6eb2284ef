import { getFormat } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { caption, plural } from "../core/text.js";
import { formatSelect } from "../decks/format-select.js";
import { sizeOf } from "../decks/list.js";
import { button, iconButton } from "../ui/controls.js";
import { confirmAction } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { isInFieldOrDialog } from "../ui/keys.js";
import { menu } from "../ui/menu.js";
import { deckActions } from "./actions.js";
import { save } from "./saving.js";

/** @import { Draft } from "./draft.js" */

/**
 * The deck's name and format, and all that can be done with it as a whole.
 * @param {Draft} draft
 * @param {System} system
 * @param {AbortSignal} signal
 */
export async function toolbar(draft, system, signal) {
  const name = h("input.deck-name", {
    "aria-label": "Deck name",
    placeholder: "Untitled deck",
    maxlength: 200,
  });
  name.addEventListener("input", () => draft.edit({ name: name.value }, "name"));
  const formats = await formatSelect(draft.content.format);
  formats.addEventListener("change", async () => {
    const format = formats.value;
    const size = sizeOf(draft.content.cards);
    const consequence = `That format is of another game, so the deck's ${plural(size, "card")} will be taken out.`;
    try {
      if ((await getFormat(format)).system === system.id) draft.edit({ format });
      else if (!size || (await confirmAction("Change the game?", consequence, "Change it")))
        draft.edit({ format, cards: [] });
    } finally {
      show();
    }
  });
  const status = h("small.save-status", { role: "status" });
  const undo = iconButton("undo", "Undo", () => draft.undo(), { "data-repeats": true });
  const redo = iconButton("redo", "Redo", () => draft.redo(), { "data-repeats": true });
  const saveButton = button("Save", () => save(draft), { class: "primary" });

  function show() {
    const { content, isDirty } = draft;
    if (name.value !== content.name) name.value = content.name;
    formats.value = content.format;
    undo.disabled = !draft.canUndo;
    redo.disabled = !draft.canRedo;
    status.classList.toggle("warn", isDirty);
    fill(status, saveStatus(draft));
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog")) return;
    const key = event.key.toLowerCase();
    // In the search box, undo applies to the deck, since the focus stays there while cards are added.
    const isSearch = event.target instanceof HTMLInputElement && event.target.type === "search";
    const canStep = isSearch || !isInFieldOrDialog(event);
    const control = key === "s" ? saveButton : canStep && { z: event.shiftKey ? redo : undo, y: redo }[key];
    if (!control) return;
    event.preventDefault();
    control.click();
  }

  addEventListener("keydown", onKey, { signal });
  draft.addEventListener("change", show);
  show();
  const actions = deckActions(draft, system);
  return h(
    "header.editor-bar",
    h("h1.visually-hidden", "Deck editor"),
    name,
    formats,
    status,
    h(
      "div.editor-actions",
      undo,
      redo,
      actions.frequent.map(([symbol, label, run]) =>
        button([icon(symbol), label], run, { class: "quiet wide-only" }),
      ),
      menu("More", actions.all),
      saveButton,
    ),
  );
}

/** @param {Draft} draft */
function saveStatus({ saved, newest, isDirty, isGone }) {
  if (!saved || !newest) return isDirty && "Draft, kept on this device";
  if (isGone) return "Deleted elsewhere. Save keeps it as a new deck";
  if (newest !== saved) return `Unsaved changes, and revision ${newest.revision} was saved elsewhere`;
  const status = isDirty ? "Unsaved changes" : `Saved as revision ${saved.revision}`;
  if (saved.taken_down) return `${status} · Taken down`;
  return saved.visibility === "private" ? status : `${status} · ${caption(saved.visibility)}`;
}
