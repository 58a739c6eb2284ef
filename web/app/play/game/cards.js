// A game's cards and their pictures, as the game pinned them at its start. An erratum since then does not show here.

import { api, fetchApi } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { withRetries } from "../stream.js";

/** @typedef {Schema<"GameCard">} GameCard */

export class GameCards {
  #path;
  #idPattern;
  #signal;
  /** @type {Map<string, { card: GameCard, seat: number | undefined }>} Each with a seat that may know of it. */
  #cards = new Map();
  /** @type {Map<string, Promise<string>>} Object URLs, since an `img` cannot send a token. */
  #pictures = new Map();

  /**
   * @param {Schema<"Game">} game
   * @param {AbortSignal} signal
   */
  constructor({ id, system }, signal) {
    this.#path = { id };
    this.#idPattern = new RegExp(`(?<=")${system}\\.[\\w~-]+(?=")`, "g");
    this.#signal = signal;
    signal.addEventListener("abort", () => {
      for (const url of this.#pictures.values()) url.then(URL.revokeObjectURL, () => {});
    });
  }

  /**
   * Makes sure that the cards named anywhere in `data` are at hand, so that drawing need not wait for them.
   * @param {unknown} data
   * @param {number | null} viewer The seat that sees `data`.
   */
  async load(data, viewer) {
    const ids = JSON.stringify(data).match(this.#idPattern) ?? [];
    if (ids.every((id) => this.#cards.has(id))) return;
    const seat = viewer ?? undefined;
    const signal = this.#signal;
    const read = () => api.get("/games/{id}/cards", { path: this.#path, query: { seat }, signal });
    for (const card of (await withRetries(read, signal)).items) this.#cards.set(card.id, { card, seat });
  }

  /**
   * A card that cannot be read goes by its id.
   * @param {string} id
   */
  get = (id) =>
    this.#cards.get(id)?.card ??
    /** @type {GameCard} */ ({ id, name: id, type: "", text: "", attributes: {} });

  /** @param {string} id */
  picture(id) {
    const image = h("img.card-picture", {
      alt: this.get(id).name,
      width: 630,
      height: 880,
      draggable: "false",
    });
    const url = this.#pictures.get(id) ?? this.#fetchPicture(id);
    this.#pictures.set(id, url);
    // The name stands in for a picture that cannot be had, until the next try.
    url.then(
      (source) => (image.src = source),
      () => this.#pictures.delete(id),
    );
    return image;
  }

  /** @param {string} card */
  async #fetchPicture(card) {
    const response = await fetchApi("GET", "/games/{id}/cards/{card}/image.svg", {
      path: { ...this.#path, card },
      query: { seat: this.#cards.get(card)?.seat },
      signal: this.#signal,
    });
    return URL.createObjectURL(await response.blob());
  }
}
