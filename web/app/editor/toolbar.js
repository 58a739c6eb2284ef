import { getFormat } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { navigate } from "../core/router.js";
import { itemsOf } from "../core/text.js";
import { showExport } from "../decks/export.js";
import { formatSelect } from "../decks/format-select.js";
import { showHistory } from "../decks/history.js";
import { showSharing } from "../decks/share.js";
import { button, field, form, iconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { isTaken } from "../ui/keys.js";
import { menu } from "../ui/menu.js";
import { toast } from "../ui/toast.js";
import { blank } from "./draft.js";
import { showImport } from "./import.js";
import { replace } from "./open.js";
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
    if ((await getFormat(format)).system === system.id) draft.edit({ format });
    else await replace(draft, { ...draft.content, format, cards: [] });
    show();
  });
  const status = h("small.save-status", { role: "status" });
  const undo = iconButton("undo", "Undo", () => draft.undo(), { "data-repeats": true });
  const redo = iconButton("redo", "Redo", () => draft.redo(), { "data-repeats": true });
  const saveButton = button("Save", () => save(draft), { class: "primary" });

  function show() {
    const { content, saved, isDirty } = draft;
    if (name.value !== content.name) name.value = content.name;
    formats.value = content.format;
    undo.disabled = !draft.canUndo;
    redo.disabled = !draft.canRedo;
    status.classList.toggle("warn", isDirty);
    const unsaved = saved ? "Unsaved changes" : "Draft, kept on this device";
    fill(status, isDirty ? unsaved : saved && `Saved as revision ${saved.revision}`);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog")) return;
    const key = event.key.toLowerCase();
    // The search box hardly needs an undo of its own, and is where the focus is while cards are added.
    const isSearch = event.target instanceof HTMLInputElement && event.target.type === "search";
    const canStep = isSearch || !isTaken(event);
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
        button([icon(symbol), label], run, { class: "quiet roomy" }),
      ),
      menu("More", actions.all),
      saveButton,
    ),
  );
}

/**
 * @param {Draft} draft
 * @param {System} system
 */
function deckActions(draft, system) {
  /** @param {(deck: Deck) => unknown} then */
  const onceSaved = (then) => async () => {
    const deck = await save(draft);
    if (deck) await then(deck);
  };
  /** @param {string} page */
  const takeTo = (page) =>
    onceSaved(async ({ id, verdict, format }) => {
      if (!(await getFormat(format)).playable_as)
        toast("Games cannot be played in this format.", { tone: "bad" });
      else if (!verdict.legal) toast("The deck is saved, but only a legal deck can play.", { tone: "bad" });
      else await navigate(`${page}?deck=${id}`);
    });
  const history = async () => {
    const restored = draft.saved && (await showHistory(draft.saved.id, true));
    if (restored) draft.reset(restored);
  };
  const startAnew = () => (draft.saved ? navigate("/build") : replace(draft, blank(draft.content.format)));
  const discard = () => {
    if (draft.saved) draft.reset(draft.saved);
    toast("The changes are discarded.", { action: { label: "Undo", run: () => draft.undo() } });
  };

  /** @type {import("../ui/menu.js").MenuItem[]} */
  const frequent = [
    ["upload", "Import", () => showImport(draft)],
    ["download", "Export", () => showExport(draft.content)],
    ["link", "Share", onceSaved((deck) => showSharing(deck, (visibility) => save(draft, visibility)))],
  ];
  /** @returns {(import("../ui/menu.js").MenuItem | false | null)[]} */
  const all = () => [
    ...frequent,
    ["edit", "Notes and tags", () => showNotes(draft)],
    draft.saved && ["history", "History", history],
    ["print", "Print", () => navigate(draft.saved ? `/decks/${draft.saved.id}/print?draft` : "/build/print")],
    system.play && ["play", "Play", takeTo("/play")],
    system.play && ["anchor", "Play-test", takeTo("/playtest")],
    draft.saved && ["search", "View the saved deck", () => navigate(`/decks/${draft.saved?.id}`)],
    draft.saved && draft.isDirty && ["trash", "Discard changes", discard],
    ["plus", "New deck", startAnew],
  ];
  return { frequent, all };
}

/** @param {Draft} draft */
function showNotes(draft) {
  const description = h("textarea", { rows: 6, maxlength: 10_000, value: draft.content.description });
  const tags = h("input", { value: draft.content.tags.join(", ") });
  const keep = () => {
    draft.edit({ description: description.value, tags: [...new Set(itemsOf(tags.value))] }, "notes");
  };
  // Closing the dialog any way at all keeps what was typed.
  for (const control of [description, tags]) control.addEventListener("input", keep);
  return openDialog("Notes and tags", (close) =>
    form(
      close,
      field("Notes", description),
      field("Tags", tags, "Separated by commas."),
      h("button.primary", "Done"),
    ),
  );
}
