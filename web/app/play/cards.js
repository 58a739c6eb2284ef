import { cardsOfSystem, getCard } from "../core/catalogue.js";

/** A system's cards at hand, so that drawing need not wait for them. */
export class CardShelf {
  #system;
  #cards;

  /** @param {string} system */
  static async of(system) {
    return new CardShelf(system, await cardsOfSystem(system));
  }

  /**
   * @param {string} system
   * @param {Map<string, Schema<"Card">>} cards
   */
  constructor(system, cards) {
    this.#system = system;
    this.#cards = new Map(cards);
  }

  /**
   * Fetches the fan cards and withdrawn cards that are named anywhere in `data`.
   * @param {unknown} data
   */
  async stock(data) {
    const ids = new Set(JSON.stringify(data).match(new RegExp(`(?<=")${this.#system}\\.[\\w~-]+(?=")`, "g")));
    const fetchOne = async (/** @type {string} */ id) =>
      this.#cards.set(id, await getCard(id).catch(() => this.get(id)));
    await Promise.all([...ids].filter((id) => !this.#cards.has(id)).map(fetchOne));
  }

  /**
   * A card that cannot be read, such as an opponent's private one, goes by its id.
   * @param {string} id
   * @returns {Schema<"Card">}
   */
  get = (id) =>
    this.#cards.get(id) ??
    /** @type {Schema<"Card">} */ ({ id, name: id, type: "", text: "", attributes: {} });
}
