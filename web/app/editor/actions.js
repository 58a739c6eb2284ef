// What can be done with the deck as a whole. Each dialog is loaded when it is first opened.

import { getFormat, getSystem } from "../core/catalogue.js";
import { navigate } from "../core/router.js";
import { confirmAction } from "../ui/dialog.js";
import { notice } from "../ui/states.js";
import { toast } from "../ui/toast.js";
import { blank, contentOf } from "./content.js";
import { replace } from "./open.js";
import { checkSaved, save } from "./saving.js";
import { forgetDraft } from "./stored.js";

/** @import { Draft } from "./draft.js" */
/** @import { MenuItem } from "../ui/menu.js" */

/**
 * @param {Draft} draft
 * @param {System} system
 */
export function deckActions(draft, system) {
  const history = async () => {
    const options = { isOwner: true, hasUnsaved: draft.isDirty };
    const { showHistory } = await import("../decks/history.js");
    const restored = draft.saved && (await showHistory(draft.saved.id, options));
    if (restored) draft.reset(restored);
  };
  const startAnew = () => (draft.saved ? navigate("/build") : replace(draft, blank(draft.content.format)));

  /** @type {MenuItem[]} */
  const frequent = [
    ["upload", "Import", () => importInto(draft)],
    ["download", "Export", async () => (await import("../decks/export.js")).showExport(draft.content)],
    ["link", "Share", () => share(draft)],
  ];
  /** @returns {(MenuItem | false | null)[]} */
  const all = () => {
    const { saved, isDirty, isGone } = draft;
    const mustSave = isDirty || !saved;
    return [
      ...frequent,
      ["edit", "Notes and tags", async () => (await import("./notes.js")).showNotes(draft, system)],
      saved && !isGone && ["history", "History", history],
      ["print", "Print", () => navigate(saved ? `/decks/${saved.id}/print?draft` : "/build/print")],
      ["play", mustSave ? "Save and play" : "Play", () => saveAndOpen("/play", draft)],
      system.play && [
        "anchor",
        mustSave ? "Save and play-test" : "Play-test",
        () => saveAndOpen("/playtest", draft),
      ],
      system.play && ["wrench", mustSave ? "Save and tune" : "Tune", () => saveAndTune(draft)],
      saved && !isGone && ["search", "View the saved deck", () => navigate(`/decks/${saved.id}`)],
      saved && isDirty && ["trash", "Discard changes", () => discard(draft, saved)],
      ["plus", "New deck", startAnew],
    ];
  };
  return { frequent, all };
}

/**
 * @param {Draft} draft
 * @param {string | File} [list]
 */
export async function importInto(draft, list) {
  return (await import("./import.js")).showImport(draft, list);
}

/**
 * Saves the draft, and gives the deck if it can play. Otherwise it says why not.
 * @param {Draft} draft
 */
async function savePlayable(draft) {
  const format = await getFormat(draft.content.format);
  // An open table plays any format.
  if (!format.playable_as && (await getSystem(format.system)).play) {
    toast("Games cannot be played in this format.", { tone: "bad" });
    return null;
  }
  const deck = await save(draft);
  if (deck?.verdict.legal) return deck;
  if (deck) toast("The deck is saved, but only a legal deck can play.", { tone: "bad" });
  return null;
}

/**
 * @param {string} page
 * @param {Draft} draft
 */
async function saveAndOpen(page, draft) {
  const deck = await savePlayable(draft);
  if (deck) await navigate(`${page}?deck=${deck.id}`);
}

/** @param {Draft} draft */
async function saveAndTune(draft) {
  const deck = await savePlayable(draft);
  if (deck) await (await import("./tuner.js")).showTuner(draft, deck);
}

/**
 * @param {Draft} draft
 * @param {Deck} saved
 */
async function discard(draft, saved) {
  if (!draft.isGone) {
    const newest = draft.newest ?? saved;
    draft.editWithToast(contentOf(newest), "The changes are discarded.");
    return draft.observe(newest);
  }
  if (!(await confirmAction("Discard the draft?", "It is all that is left of this deck.", "Discard"))) return;
  forgetDraft(saved.id);
  await navigate("/decks?shelf=mine");
}

/**
 * Shares the last saved revision. Unsaved changes are not saved.
 * @param {Draft} draft
 */
async function share(draft) {
  await checkSaved(draft);
  if (!draft.saved || draft.isGone) {
    const reason = "Only a saved deck can be shared. It stays private until you choose otherwise.";
    const agreed = await confirmAction("Save the deck first?", reason, "Save", { isSafe: true });
    if (!agreed || !(await save(draft))) return;
  }
  const caveat = draft.isDirty && notice("warn", "Your unsaved changes are not shared until you save them.");
  const { showSharing } = await import("../decks/share.js");
  if (draft.newest) await showSharing(draft.newest, (deck) => draft.observe(deck), caveat);
}
