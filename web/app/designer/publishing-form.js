// The form that saves a system, a format or a set's details. It shows what a save would do before it is made, and
// uses optimistic concurrency, so that it never overwrites what was saved elsewhere.

import { isRefusal } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { describeFault } from "../core/errors.js";
import { plural } from "../core/text.js";
import { guardChanges } from "../core/unsaved.js";
import { button, form } from "../ui/controls.js";
import { confirmAction, openDialog } from "../ui/dialog.js";
import { markFields } from "../ui/faults.js";
import { notice } from "../ui/states.js";
import { toast } from "../ui/toast.js";
import { isSame, mergeValues, valueChanges } from "./merge.js";
import { idInUse, precondition, publish } from "./parts.js";

/** @typedef {{ decks_made_illegal?: number, warnings?: Schema<"FieldError">[] }} Effects What a dry run found. */

/**
 * @template {object} Values
 * @typedef {object} Subject
 * @property {string} noun
 * @property {Tagged<Values> | null} stored Null for something new.
 * @property {Values} start
 * @property {(values: Values) => { elements: Child, id: () => string, read: () => Values }} draw
 * @property {(id: string) => Promise<Tagged<Values>>} load
 * @property {(id: string, values: Values, headers: Record<string, string>) => Promise<unknown>} save
 * @property {(id: string, values: Values, headers: Record<string, string>) => Promise<Effects>} [dryRun]
 * @property {(id: string) => string} urlAfter
 * @property {AbortSignal} [signal] The visit's, for a form that is a page of its own.
 */

/**
 * @template {object} Values
 * @param {Subject<Values>} subject
 */
export function publishingForm({ noun, stored, start, draw, load, save, dryRun, urlAfter, signal }) {
  let fields = draw(start);
  const place = h("div.stack", fields.elements);

  /** @returns {Promise<boolean>} Whether it was saved. */
  async function write() {
    const id = fields.id();
    const values = fields.read();
    const headers = precondition(stored?.tag);
    try {
      const effects = await dryRun?.(id, values, headers);
      markFields(element, effects?.warnings ?? []);
      if (effects && !(await acceptEffects(effects))) return false;
      await save(id, values, headers);
      return true;
    } catch (error) {
      if (!isRefusal(error, 412)) throw error;
      if (!stored) throw idInUse();
      return (await reconcile(id, stored.value)) && write();
    }
  }

  /**
   * @param {string} id
   * @param {Values} base
   * @returns {Promise<boolean>} Whether to save again.
   */
  async function reconcile(id, base) {
    const theirs = await load(id).catch((error) => (isRefusal(error, 404) ? null : Promise.reject(error)));
    if (!theirs) {
      const title = `This ${noun} was deleted`;
      const agreed = await confirmAction(title, "Your version is still here.", "Save it anew", {
        isSafe: true,
      });
      if (agreed) stored = null;
      return agreed;
    }
    const mine = fields.read();
    const isClash = !isSame(theirs.value, base) && !isSame(theirs.value, mine);
    const choice = isClash ? await askAboutConflict(noun, base, mine, theirs.value) : "overwrite";
    if (choice) stored = theirs;
    if (choice === "merge") {
      fields = draw(mergeValues(base, mine, theirs.value));
      fill(place, fields.elements);
      toast("Both sets of changes are in the form. Look them over, and then save.");
    }
    return choice === "overwrite";
  }

  if (signal) guardChanges(() => [fields.id(), fields.read()], signal);
  const element = form(
    () => publish(write, `The ${noun} is saved.`, urlAfter(fields.id())),
    place,
    h("div.row.end", h("button.primary", `Save the ${noun}`)),
  );
  return element;
}

/**
 * Asks before a save that has warnings or breaks decks.
 * @param {Effects} effects
 */
async function acceptEffects({ decks_made_illegal: broken = 0, warnings = [] }) {
  if (!broken && !warnings.length) return true;
  /** @param {(agreed?: boolean) => void} close */
  const content = (close) => [
    broken > 0 && notice("warn", `Saving would make ${plural(broken, "saved deck")} illegal.`),
    warnings.map((warning) => notice("warn", describeFault(warning))),
    h(
      "div.row.end",
      button("Keep editing", close, { autofocus: true }),
      button("Save anyway", () => close(true), { class: "primary" }),
    ),
  ];
  return (await openDialog("Before you save", content)) === true;
}

/**
 * @param {string} noun
 * @param {object} base
 * @param {object} mine
 * @param {object} theirs
 * @returns {Promise<"merge" | "overwrite" | undefined>}
 */
function askAboutConflict(noun, base, mine, theirs) {
  /**
   * @param {string} title
   * @param {object} values
   */
  const side = (title, values) => {
    const items = valueChanges(base, values).map(({ change, line }) =>
      change === "added" ? h("li.good", h("b", "+"), line) : h("li.bad", h("b", "−"), line),
    );
    return h(
      "section.panel.stack.tight",
      { "aria-label": title },
      h("h3", title),
      items.length ? h("ul.plain.changes.of-details", items) : h("p.muted", "Nothing."),
    );
  };
  /** @param {(choice?: "merge" | "overwrite") => void} close */
  const content = (close) => [
    h("div.columns", side("Changed elsewhere", theirs), side("Changed here", mine)),
    h(
      "small",
      "A merge fills the form and saves nothing yet. Where both changed one field it takes yours, and where both changed one rule it keeps both.",
    ),
    h(
      "div.row.end",
      button("Keep only mine", () => close("overwrite")),
      button("Merge both", () => close("merge"), { class: "primary", autofocus: true }),
    ),
  ];
  return openDialog(`This ${noun} was saved elsewhere`, content, { wide: true });
}
