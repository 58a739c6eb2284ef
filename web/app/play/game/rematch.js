import { api, isRefusal } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { navigate } from "../../core/router.js";
import { button, form } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { deckField, deckOffers, tableFormat } from "../decks.js";
import { onInboxUpdate, rematchOffer } from "../inbox/feed.js";

/**
 * Asks for a rematch with the same deck, or with another if that one is gone or no longer legal.
 * @param {Schema<"Game">} game
 * @param {AbortSignal} signal
 */
export function rematchButton(game, signal) {
  /** @param {string} [deck] */
  const open = async (deck) => {
    const next = await api.post("/games/{id}/rematch", { path: { id: game.id }, body: { deck }, signal });
    await navigate(`/games/${next.id}`);
  };
  const lastDeck = game.seats[game.seat ?? -1]?.deck;
  const rematch = async () => {
    if (game.rematch && !rematchOffer(game.id)) return navigate(`/games/${game.rematch}`);
    try {
      await open();
    } catch (error) {
      if (!lastDeck || !isRefusal(error, 404, 422)) throw error;
      const format = await tableFormat(game);
      const offers = await deckOffers(format);
      const exists = offers.some(({ deck }) => deck.id === lastDeck.id);
      const deck = deckField("Your deck", format, offers, exists ? lastDeck.id : undefined);
      await openDialog("Rematch", (close) => {
        const start = async () => {
          await open(deck.select.value);
          close();
        };
        return [
          h("p", exists ? error.message : `“${lastDeck.name}” can no longer be found. Pick another deck.`),
          form(start, deck.element, h("button.primary", "Start the rematch")),
        ];
      });
    }
  };
  const control = button("", rematch, { class: "primary" });
  const showLabel = () =>
    fill(
      control,
      rematchOffer(game.id) ? "Accept the rematch" : game.rematch ? "Go to the rematch" : "Rematch",
    );
  onInboxUpdate(showLabel, signal);
  showLabel();
  return control;
}
