// Works out which draft an address means.

import { api, isRefusal } from "../core/api.js";
import { getCard, getFormat, getSystem, listFormats } from "../core/catalogue.js";
import { plural } from "../core/text.js";
import { fetchDeck } from "../decks/fetch.js";
import { plus, sizeOf } from "../decks/list.js";
import { confirmAction } from "../ui/dialog.js";
import { toast } from "../ui/toast.js";
import { blank, contentOf, Draft, storedDraft } from "./draft.js";

export const FIRST_FORMAT = "ensign";

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function openSaved(id, signal) {
  const saved = await api.get("/decks/{id}", { path: { id }, signal });
  return new Draft(storedDraft(id) ?? { content: contentOf(saved), saved }, signal);
}

/**
 * The draft that has never been saved. The query may start it anew, `from` a deck or in a `format`, or `add` a card.
 * @param {Visit} visit
 */
export async function openUnsaved(visit) {
  const { from, format, add } = Object.fromEntries(visit.query);
  const draft = new Draft(storedDraft() ?? { content: blank(FIRST_FORMAT), saved: null }, visit.signal);
  const system = await getFormat(draft.content.format).then(
    ({ system }) => system,
    (error) => (isRefusal(error, 404) ? null : Promise.reject(error)),
  );
  if (from) await replace(draft, contentOf(await fetchDeck(from, visit)));
  else if (format) {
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
 * Puts something else in the draft's place, having asked if that would lose cards.
 * @param {Draft} draft
 * @param {import("./draft.js").Content} content
 */
export async function replace(draft, content) {
  const size = sizeOf(draft.content.cards);
  const question = `The draft that you were working on has ${plural(size, "card")}.`;
  const agreed = size === 0 || (await confirmAction("Replace your draft?", question, "Replace"));
  if (agreed) draft.edit(content);
  return agreed;
}
