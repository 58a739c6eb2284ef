// A game's cards and their pictures, as the game pinned them at its start. An erratum since then does not show here.

import { api, fetchApi } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { withRetries } from "../stream.js";

/** @typedef {Schema<"GameCard">} GameCard */

/** With more missing than this, the whole list is read, since the address would grow too long. */
const MOST_NAMED = 20;

export class GameCards {
  #path;
  #idPattern;
  #signal;
  /** @type {Map<string, { card: GameCard, seat: number | undefined }>} Each with a seat that may know of it. */
  #cards = new Map();
  /** @type {Map<string, Promise<void>>} The request for each card that has been asked for. */
  #requests = new Map();
  /** @type {Set<number | null>} */
  #viewers = new Set();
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
    await Promise.all([this.fetchMissing(ids, viewer), ...ids.map((id) => this.#requests.get(id))]);
  }

  /**
   * Null if all of them have been asked for already. The first request reads every card that the seat knows of.
   * @param {string[]} ids
   * @param {number | null} viewer
   */
  fetchMissing(ids, viewer) {
    const missing = [...new Set(ids)].filter((id) => !this.#requests.has(id) && !this.#cards.has(id));
    const isFirst = !this.#viewers.has(viewer);
    if (!missing.length && !isFirst) return null;
    this.#viewers.add(viewer);
    const seat = viewer ?? undefined;
    const signal = this.#signal;
    const query = { seat, ids: isFirst || missing.length > MOST_NAMED ? undefined : missing.join(",") };
    const read = () => api.get("/games/{id}/cards", { path: this.#path, query, signal });
    const request = withRetries(read, signal).then(({ items }) => {
      for (const card of items) this.#cards.set(card.id, { card, seat });
    });
    for (const id of missing) this.#requests.set(id, request);
    return request;
  }

  all() {
    return [...this.#cards.values()].map(({ card }) => card);
  }

  /**
   * A card that cannot be read goes by its id.
   * @param {string} id
   */
  get = (id) =>
    this.#cards.get(id)?.card ??
    /** @type {GameCard} */ ({ id, name: id, type: "", text: "", attributes: {} });

  /**
   * @param {string} id
   * @param {{ face?: "front" | "back", large?: boolean }} [options] `large` is for a close-up.
   */
  picture(id, { face = "front", large = false } = {}) {
    const image = h("img.card-picture", {
      alt: this.get(id).name,
      width: 630,
      height: 880,
      draggable: "false",
    });
    // The name stands in for a picture that cannot be had, until the next try.
    this.#pictureUrl(id, face, large).then(
      (source) => (image.src = source),
      () => {},
    );
    return image;
  }

  /**
   * A card with art is a JPEG, which is far lighter than an SVG that holds the art.
   * @param {string} card
   * @param {"front" | "back"} face
   * @param {boolean} large
   */
  async #pictureUrl(card, face, large) {
    await this.#requests.get(card);
    const size = this.get(card).has_art ? (large ? "large" : "small") : null;
    const key = `${card} ${face} ${size}`;
    const read = async () => {
      const response = await fetchApi("GET", `/games/{id}/cards/{card}/image.${size ? "jpg" : "svg"}`, {
        path: { ...this.#path, card },
        query: { seat: this.#cards.get(card)?.seat, face: face === "back" ? face : null, size },
        signal: this.#signal,
      });
      return URL.createObjectURL(await response.blob());
    };
    const url = this.#pictures.get(key) ?? read();
    this.#pictures.set(key, url);
    url.catch(() => this.#pictures.delete(key));
    return url;
  }
}
