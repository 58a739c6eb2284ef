// What similar decks play, and what the user's collection lacks. The editor loads this once it has something to say.

import { missingCards } from "../collection/missing.js";
import { api } from "../core/api.js";
import { lookUpCards } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { latest } from "../core/latest.js";
import { username } from "../core/session.js";
import { percent, plural } from "../core/text.js";
import { plus } from "../decks/list.js";
import { lineLabel } from "../decks/zones.js";
import { button } from "../ui/controls.js";

/** @import { Draft } from "./draft.js" */

const SHOWN = 8;

/**
 * @param {Draft} draft
 * @param {System} system
 * @param {HTMLElement} place
 * @param {{ isOn: () => boolean, offer: (hasCollection: boolean) => void }} ownedFilter
 * @param {AbortSignal} signal
 * @returns {(pauseMs?: number) => Promise<void>} Brings both up to date.
 */
export function suggestions(draft, system, place, ownedFilter, signal) {
  const missing = h("div");
  const suggested = h("section.stack.tight", { "aria-label": "Suggestions" });
  fill(place, missing, suggested);

  /** @param {AbortSignal} signal */
  async function showMissing(signal) {
    const content = username() ? await missingCards(system, draft.content.cards, signal) : null;
    signal.throwIfAborted();
    ownedFilter.offer(content !== null);
    if (content instanceof HTMLDetailsElement) content.open = missing.querySelector("details")?.open ?? false;
    fill(missing, content?.hasChildNodes() && content);
  }

  /** @param {AbortSignal} signal */
  async function showSuggested(signal) {
    const { format, cards: list } = draft.content;
    if (!list.length) return fill(suggested);
    const body = { format, cards: list, limit: SHOWN, owned: ownedFilter.isOn() || undefined };
    const { items, of } = await api.post("/decks/suggestions", { body, signal });
    const cards = await lookUpCards(items.map(({ card }) => card));
    signal.throwIfAborted();
    const lines = items.map(({ card, decks, copies }, index) => {
      const entry = { card, count: copies };
      const face = cards.get(card);
      const add = () =>
        draft.content.cards.some((held) => held.card === card) ||
        draft.edit({ cards: plus(draft.content.cards, [entry]) });
      return h(
        "li.line",
        lineLabel({ ...entry, face }, system),
        h("small", { title: `In ${decks} of ${plural(of, "similar deck")}` }, percent(decks / of)),
        button(`+${copies}`, add, {
          class: "small",
          "aria-label": `Take ${copies} ${face?.name ?? card}`,
          // The next suggestion takes this one's place, and the focus with it.
          "data-key": `suggestion ${index}`,
        }),
      );
    });
    fill(
      suggested,
      lines.length > 0 && [
        h("h3", `Played in ${plural(of, "similar deck")}`),
        h("ul.plain.stack.tight", lines),
      ],
    );
  }

  return latest(async (signal) => {
    // The verdict's pane says so if the server cannot be reached. Advice on an earlier list would mislead.
    /** @param {HTMLElement} part */
    const clear = (part) => () => signal.aborted || fill(part);
    await Promise.all([
      showMissing(signal).catch(clear(missing)),
      showSuggested(signal).catch(clear(suggested)),
    ]);
  }, signal);
}
