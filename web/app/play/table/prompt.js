// The question below a table, with the answers that the table does not draw itself.

import { fill, h } from "../../core/dom.js";
import { button, iconButton, select } from "../../ui/controls.js";

/** @import { Step } from "./contract.js" */

/** On a narrow screen, buttons with more text than this would crowd out the table, and become a list. */
const MOST_LETTERS = 130;

/**
 * @param {(key: string) => unknown} pick
 * @param {() => void} cancel
 */
export function promptBar(pick, cancel) {
  const question = h("p.question", { role: "status", tabindex: -1 });
  const answers = h("div.row");

  /** @param {Step} step */
  const stepButton = ({ key, label, tone }) =>
    h("button.offered", { type: "button", class: tone, "data-key": key, onclick: () => pick(key) }, label);

  /** @param {Step[]} steps */
  const stepList = (steps) => {
    const list = select(
      steps.map(({ key, label }) => [key, label]),
      null,
      undefined,
      { class: "grow", "aria-label": "Choices", "data-key": "choices" },
    );
    return [list, h("button.offered.primary", { type: "button", onclick: () => pick(list.value) }, "Choose")];
  };

  /** @param {{ text: string, steps: Step[], canCancel: boolean, isCompact: boolean }} state */
  function show({ text, steps, canCancel, isCompact }) {
    // Writing the same words again would have a screen reader repeat them.
    if (question.textContent !== text) question.textContent = text;
    const isCrowded = isCompact && steps.map(({ label }) => label).join("").length > MOST_LETTERS;
    fill(
      answers,
      isCrowded ? stepList(steps) : steps.map(stepButton),
      canCancel &&
        (isCompact
          ? iconButton("close", "Cancel", cancel, { class: "quiet square cancel" })
          : button("Cancel", cancel, { class: "quiet" })),
    );
  }
  return { element: h("div.prompt", question, answers), question, show };
}
