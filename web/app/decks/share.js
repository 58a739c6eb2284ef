import { fill, h } from "../core/dom.js";
import { copyField, field } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { visibilitySelect } from "../ui/visibility.js";

/**
 * @param {Deck} deck
 * @param {((visibility: Deck["visibility"]) => Promise<Deck | undefined>) | null} change For the deck's owner.
 */
export function showSharing(deck, change) {
  const link = h("div");
  /** @type {HTMLSelectElement} */
  const choice = visibilitySelect(deck.visibility, async (visibility) => {
    try {
      deck = (await change?.(visibility)) ?? deck;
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
  return openDialog("Share", () => [change && field("Who can see this deck", choice, hint), link]);
}
