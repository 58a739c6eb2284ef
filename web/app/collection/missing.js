import { api, withQuery } from "../core/api.js";
import { lookUpCards } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { plural } from "../core/text.js";
import { idsOf, sizeOf } from "../decks/list.js";
import { lineLabel } from "../decks/zones.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { toast } from "../ui/toast.js";

/**
 * What the user's collection lacks for a list; or null if they have recorded none in its system.
 * @param {System} system
 * @param {Entry[]} list
 * @param {AbortSignal} signal
 */
export async function missingCards(system, list, signal) {
  const request = { path: { system: system.id }, body: { cards: list }, signal };
  const { cards: missing, has_collection } = await api.post("/me/collections/{system}/missing", request);
  if (!has_collection) return null;
  if (!missing.length)
    return h("p.row.good.toned", list.length > 0 && [icon("check"), "You own all of these cards"]);
  const cards = await lookUpCards(idsOf(missing));
  const copy = async () => {
    const lines = missing.map(({ card, count }) => `${count} ${cards.get(card)?.name ?? card}\n`);
    try {
      await navigator.clipboard.writeText(lines.join(""));
      toast("Copied.");
    } catch {
      toast("The browser would not copy it.", { tone: "bad" });
    }
  };
  const lines = missing.map((entry) =>
    h("li.line", h("b.count", entry.count), lineLabel({ ...entry, face: cards.get(entry.card) }, system)),
  );
  return h(
    "details.missing",
    h("summary.warn.toned", `${plural(sizeOf(missing), "card")} missing from your collection`),
    h(
      "div.stack.tight",
      h("ul.plain", { "aria-label": "Missing cards" }, lines),
      h(
        "div.row.spread",
        button([icon("copy"), "Copy the list"], copy, { class: "small" }),
        h("a", { href: withQuery("/collection", { system: system.id }) }, "My collection"),
      ),
    ),
  );
}
