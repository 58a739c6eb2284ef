import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { copyField, field } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { withAccount } from "../ui/sign-in.js";
import { takenDownNotice, visibilitySelect } from "../ui/visibility.js";

/**
 * @param {Deck} deck
 * @param {((deck: Deck) => void) | null} onChanged For the deck's owner.
 * @param {Child} [caveat]
 */
export function showSharing(deck, onChanged, caveat) {
  if (deck.taken_down) return openDialog("Share", () => takenDownNotice(deck));
  const link = h("div");
  /** @type {HTMLSelectElement} */
  const choice = visibilitySelect(deck.visibility, async (visibility) => {
    try {
      const request = { path: { id: deck.id }, body: { visibility } };
      deck = (await withAccount({}, () => api.patch("/decks/{id}", request))) ?? deck;
      onChanged?.(deck);
    } finally {
      show();
    }
  });
  const show = () => {
    choice.value = deck.visibility;
    const url = `${location.origin}/decks/${deck.id}`;
    fill(
      link,
      deck.visibility === "private"
        ? h("p.muted", "Make the deck unlisted or public to get a link.")
        : copyField("Link to the deck", url),
    );
  };
  show();
  const hint = "Others see only the revisions that are saved while it is shared.";
  return openDialog("Share", () => [caveat, onChanged && field("Who can see this deck", choice, hint), link]);
}
