// Repairs a list that is not legal, and keeps the cards that the user wants kept.

import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { plural } from "../core/text.js";
import { changeList } from "../decks/changes.js";
import { idsOf, sizeOf } from "../decks/list.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { notice } from "../ui/states.js";

/** A repair with more lines than this starts folded. */
const MOST_UNFOLDED = 8;

/**
 * @param {import("./draft.js").Draft} draft
 * @param {Map<string, Card>} cards
 */
export function repairTools(draft, cards) {
  /** @type {Set<string>} */
  const kept = new Set();
  const held = () => [...new Set(idsOf(draft.content.cards))];
  const nameOf = (/** @type {string} */ id) => cards.get(id)?.name ?? id;
  const keepSummary = h("summary");
  const keepBoxes = h("fieldset", { "aria-label": "Cards to keep" });
  const controls = h(
    "div.stack.tight",
    { hidden: true },
    button([icon("wrench"), "Repair the deck"], repair),
    h("details.keep-list", keepSummary, keepBoxes),
  );
  const outcome = h("div.fault");
  draft.addEventListener("change", () => fill(outcome));

  function showKept() {
    const count = held().filter((id) => kept.has(id)).length;
    fill(keepSummary, count ? `Keeping ${plural(count, "card")}` : "Choose cards to keep");
    /** @param {string} id */
    const box = (id) => {
      const onchange = () => {
        if (!kept.delete(id)) kept.add(id);
        showKept();
      };
      const props = { type: "checkbox", checked: kept.has(id), "data-key": id, onchange };
      return h("label.choice", h("input", props), nameOf(id));
    };
    fill(
      keepBoxes,
      held()
        .sort((a, b) => nameOf(a).localeCompare(nameOf(b)))
        .map(box),
    );
  }

  /** @returns {Promise<void>} */
  async function repair() {
    const { format, cards: list } = draft.content;
    const keep = held().filter((id) => kept.has(id));
    const repaired = await api.post("/decks/repair", { body: { format, cards: list, keep } });
    const changes = await changeList(repaired);
    // The list changed during the request.
    if (draft.content.cards !== list || draft.content.format !== format) return repair();
    if (!repaired.verdict.legal) {
      const keeping = keep.length ? ` and keep ${keep.map(nameOf).join(", ")}` : "";
      return fill(outcome, notice("bad", `No way was found to make this list legal${keeping}.`));
    }
    draft.edit({ cards: repaired.cards });
    report(repaired, changes);
  }

  /**
   * @param {ApiAnswer<"/decks/repair", "post">} repaired
   * @param {Child} changes
   */
  function report({ add, remove, minimal }, changes) {
    const count = plural(sizeOf(add) + sizeOf(remove), "change");
    const summary = h("summary", `Repaired with ${count}${minimal ? ", the fewest possible" : ""}.`);
    /** @param {string} id */
    const keepButton = (id) => {
      const again = () => {
        kept.add(id);
        draft.undo();
        showKept();
        return repair();
      };
      return h("div", button(`Repair again, keeping ${nameOf(id)}`, again, { class: "link" }));
    };
    const details = h(
      "details",
      { open: add.length + remove.length <= MOST_UNFOLDED },
      summary,
      changes,
      [...new Set(idsOf(remove))].map(keepButton),
    );
    fill(
      outcome,
      h(
        "div.repaired",
        details,
        button("Undo the repair", () => draft.undo(), { class: "link" }),
      ),
    );
    summary.focus();
  }

  return {
    elements: [controls, outcome],
    /** @param {boolean} isNeeded */
    offer(isNeeded) {
      controls.hidden = !isNeeded;
      showKept();
    },
  };
}
