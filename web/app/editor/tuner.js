// Has bots look for swaps that improve the saved deck, and applies them to the draft.

import { api } from "../core/api.js";
import { lookUpCards } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { percent, plural } from "../core/text.js";
import { changeList } from "../decks/changes.js";
import { difference, idsOf, merge } from "../decks/list.js";
import { pointRange, points } from "../play/playtest/impact.js";
import { pause, withRetries } from "../play/stream.js";
import { button, field, form, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { errorState, notice } from "../ui/states.js";

/** @import { Draft } from "./draft.js" */
/** @typedef {Schema<"Tuning">} Tuning */

const SWAPS = [1, 2, 3, 6, 10];
const POLL_MS = 1000;

/**
 * A tuning goes on when the dialog is closed, and is found again by its deck and revision.
 * @param {Draft} draft
 * @param {Deck} deck As it has just been saved.
 */
export async function showTuner(draft, deck) {
  const [{ items }, cards] = await Promise.all([
    api.get("/tunings", { query: { limit: 100 } }),
    lookUpCards(idsOf(deck.cards)),
  ]);
  const earlier = items.filter((tuning) => tuning.deck.id === deck.id);
  const body = h("div.stack");
  let watching = new AbortController();

  const showForm = () =>
    fill(
      body,
      settingsForm(cards, async (settings) => {
        // Only a deck's newest tuning can be shown here, so the others would only use up the quota.
        for (const { id } of earlier.splice(0)) await remove(id);
        watch(await api.post("/tunings", { body: { deck: deck.id, ...settings } }));
      }),
    );

  /** @param {Tuning} tuning */
  const watch = (tuning) => {
    watching = new AbortController();
    const { signal } = watching;
    const discard = async () => {
      await remove(tuning.id);
      watching.abort();
      showForm();
    };
    const show = async () => {
      const { result, failure } = await follow(tuning, body, button("Cancel", discard), signal);
      const outcome = result ? await resultView(result, deck) : notice("bad", failure ?? "");
      const apply =
        result?.gain && button("Apply the swaps", () => close(result.cards), { class: "primary" });
      fill(body, outcome, h("div.row.end", button("Tune again", discard), apply));
    };
    show().catch((error) => signal.aborted || fill(body, errorState(error, showForm)));
  };

  /** @type {(cards?: Entry[]) => void} */
  let close;
  const current = earlier.findIndex((tuning) => tuning.deck.revision === deck.revision);
  const [resumed] = current < 0 ? [] : earlier.splice(current, 1);
  if (resumed) watch(resumed);
  else showForm();
  const tuned = await openDialog("Tune the deck", (/** @type {typeof close} */ closeDialog) => {
    close = closeDialog;
    return body;
  });
  watching.abort();
  // Another tab may have edited the draft meanwhile.
  if (tuned)
    draft.editWithToast({ cards: merge(deck.cards, draft.content.cards, tuned) }, "The swaps are made.");
}

/** @param {string} id */
const remove = (id) => api.delete("/tunings/{id}", { path: { id } });

/**
 * @param {Map<string, Card>} cards The deck's.
 * @param {(settings: { swaps: number, keep: string[] }) => Promise<void>} start
 */
function settingsForm(cards, start) {
  const swaps = select(
    SWAPS.map((count) => [String(count), plural(count, "card")]),
    "3",
  );
  const boxes = [...cards.values()]
    .sort((one, other) => one.name.localeCompare(other.name))
    .map(({ id, name }) => ({ name, box: h("input", { type: "checkbox", value: id }) }));
  const kept = () => boxes.filter(({ box }) => box.checked).map(({ box }) => box.value);
  return form(
    () => start({ swaps: Number(swaps.value), keep: kept() }),
    h("p", "Bots play thousands of games against the starter decks, to find the swaps that win the most."),
    field("Replace at most", swaps),
    h(
      "details.keep-list",
      h("summary", "Choose cards to keep"),
      h(
        "fieldset",
        { "aria-label": "Cards to keep" },
        boxes.map(({ name, box }) => h("label.choice", box, name)),
      ),
    ),
    h("button.primary", "Find swaps"),
  );
}

/**
 * Shows a tuning's progress, and resolves once it has ended.
 * @param {Tuning} tuning
 * @param {HTMLElement} body
 * @param {HTMLElement} cancel
 * @param {AbortSignal} signal
 */
async function follow(tuning, body, cancel, signal) {
  const path = { id: tuning.id };
  const bar = h("progress", { max: tuning.games, "aria-label": "Games played" });
  const count = h("small");
  fill(body, bar, count, h("p.muted", "You may close this: the tuning goes on."), h("div.row.end", cancel));
  while (!tuning.result && !tuning.failure) {
    bar.value = tuning.played;
    fill(count, `${tuning.played.toLocaleString("en")} of ${plural(tuning.games, "bot game")} played.`);
    await pause(POLL_MS, signal);
    tuning = await withRetries(() => api.get("/tunings/{id}", { path, signal }), signal);
  }
  return tuning;
}

/**
 * @param {Schema<"TuningResult">} result
 * @param {Deck} deck
 */
async function resultView({ cards, before, after, gain }, deck) {
  const games = plural(before.games, "bot game");
  if (!gain)
    return h("p", `No swap was found that clearly helps. The deck won ${percent(before.rate)} of ${games}.`);
  return [
    h("p", h("b", `These swaps raise the win rate from ${percent(before.rate)} to ${percent(after.rate)}.`)),
    await changeList(difference(deck.cards, cards)),
    h(
      "small",
      `That is ${points(gain.effect)} points (95% interval: ${pointRange(gain)}), in ${games} that the search never saw.`,
    ),
  ];
}
