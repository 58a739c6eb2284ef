// Opens the draft that the editor's URL names.

import { api, isRefusal } from "../core/api.js";
import { getCard, getFormat, getSystem, listFormats } from "../core/catalogue.js";
import { lastUsername, username } from "../core/session.js";
import { plural } from "../core/text.js";
import { fetchDeck } from "../decks/fetch.js";
import { FIRST_FORMAT } from "../decks/format-select.js";
import { plus, sizeOf } from "../decks/list.js";
import { confirmAction } from "../ui/dialog.js";
import { toast } from "../ui/toast.js";
import { blank, contentOf } from "./content.js";
import { Draft } from "./draft.js";
import { storedDraft } from "./stored.js";

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function openSaved(id, signal) {
  const stored = storedDraft(id);
  try {
    const saved = await api.get("/decks/{id}", { path: { id }, signal });
    const draft = new Draft(stored ?? { content: contentOf(saved), saved }, signal);
    draft.observe(saved);
    return draft;
  } catch (error) {
    if (!stored || !username() || !isRefusal(error, 404)) throw error;
    return new Draft({ ...stored, isGone: true }, signal);
  }
}

/**
 * The draft that has never been saved. The query may start it anew, `from` a deck or in a `format`, or `add` a card.
 * @param {Visit} visit
 */
export async function openUnsaved(visit) {
  const { from, format, add } = Object.fromEntries(visit.query);
  const empty = { content: blank(FIRST_FORMAT), saved: null, owner: lastUsername() };
  const draft = new Draft(storedDraft() ?? empty, visit.signal);
  const system = await getFormat(draft.content.format).then(
    ({ system }) => system,
    (error) => (isRefusal(error, 404) ? null : Promise.reject(error)),
  );
  if (!system && !draft.isDirty) draft.edit({ format: FIRST_FORMAT });
  if (from) {
    const original = contentOf(await fetchDeck(from, visit));
    await replace(draft, { ...original, format: format ?? original.format });
  } else if (format) {
    if ((await getFormat(format)).system === system) draft.edit({ format });
    else await replace(draft, blank(format));
  } else if (add) {
    const card = await getCard(add);
    const fits = card.system === system || (await replace(draft, blank(await firstFormat(card))));
    if (fits) {
      draft.edit({ cards: plus(draft.content.cards, [{ card: card.id, count: 1 }]) });
      toast(`Added ${card.name}.`);
    }
  }
  return draft;
}

/** @param {Card} card */
async function firstFormat(card) {
  const [{ play }, formats] = await Promise.all([getSystem(card.system), listFormats(card.system)]);
  return play?.formats[0] ?? card.legal_in[0] ?? formats[0]?.id ?? FIRST_FORMAT;
}

/**
 * Replaces the draft's content. It asks first if there are unsaved changes.
 * @param {Draft} draft
 * @param {import("./content.js").Content} content
 */
export async function replace(draft, content) {
  const { name, cards } = draft.content;
  const question = `“${name || "Untitled deck"}”, with ${plural(sizeOf(cards), "card")}, is not saved and will be lost.`;
  const agreed = !draft.isDirty || (await confirmAction("Replace your draft?", question, "Replace"));
  if (agreed) draft.startAnew(content);
  return agreed;
}
