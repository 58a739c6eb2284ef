import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { plural } from "../core/text.js";
import { changeList } from "../decks/changes.js";
import { sizeOf } from "../decks/list.js";
import { verdictReport } from "../decks/verdict.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { errorState, loadingState, notice } from "../ui/states.js";

/**
 * The verdict, and the repair of a list that fails it.
 * @param {import("./draft.js").Draft} draft
 * @param {(cards: string[]) => void} pointAt
 */
export function verdictPane(draft, pointAt) {
  const report = h("div", { "aria-live": "polite" }, loadingState("Checking…"));
  const outcome = h("div.fault");
  const repairButton = button([icon("wrench"), "Repair the deck"], repair, { hidden: true });
  draft.addEventListener("change", () => fill(outcome));

  /** @returns {Promise<void>} */
  async function repair() {
    const { format, cards } = draft.content;
    const repaired = await api.post("/decks/repair", { body: { format, cards } });
    const changes = await changeList(repaired);
    // The answer is to a list that is no longer there.
    if (draft.content.cards !== cards || draft.content.format !== format) return repair();
    if (!repaired.verdict.legal)
      return fill(outcome, notice("bad", "No way was found to make this list legal."));
    draft.edit({ cards: repaired.cards });
    const count = plural(sizeOf(repaired.add) + sizeOf(repaired.remove), "change");
    const summary = h("summary", `Repaired with ${count}${repaired.minimal ? ", the fewest possible" : ""}.`);
    const details = h(
      "details",
      { open: repaired.add.length + repaired.remove.length <= 8 },
      summary,
      changes,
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
    element: h("section.stack", { "aria-label": "Verdict" }, report, repairButton, outcome),
    /**
     * @param {Schema<"Verdict">} verdict
     * @param {Format} format
     */
    show(verdict, format) {
      fill(report, verdictReport(verdict, format, pointAt));
      repairButton.hidden = verdict.legal;
    },
    /**
     * @param {unknown} error
     * @param {() => unknown} retry
     */
    fail: (error, retry) => fill(report, errorState(error, retry)),
  };
}
