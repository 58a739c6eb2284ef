import { fill, h } from "../core/dom.js";
import { verdictReport } from "../decks/verdict.js";
import { errorState, loadingState } from "../ui/states.js";
import { repairTools } from "./repair.js";

/**
 * The verdict, and the repair of a list that fails it.
 * @param {import("./draft.js").Draft} draft
 * @param {Map<string, Card>} cards
 * @param {(cards: string[]) => void} highlight
 */
export function verdictPane(draft, cards, highlight) {
  const report = h("div", { "aria-live": "polite" }, loadingState("Checking…"));
  const repair = repairTools(draft, cards);
  return {
    element: h("section.stack", { "aria-label": "Verdict" }, report, repair.elements),
    /**
     * @param {Schema<"Verdict">} verdict
     * @param {Format} format
     */
    show(verdict, format) {
      fill(report, verdictReport(verdict, format, highlight));
      repair.offer(!verdict.legal);
    },
    /**
     * @param {unknown} error
     * @param {() => unknown} retry
     */
    fail: (error, retry) => fill(report, errorState(error, retry)),
  };
}
