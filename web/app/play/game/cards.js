import { cardsOfSystem, getCard } from "../../core/catalogue.js";
import { cardPicture } from "../../ui/card-picture.js";

/** A game's cards at hand, so that drawing need not wait for them. */
export class GameCards {
  #game;
  /** @type {Map<string, Card>} */
  #cards = new Map();

  /** @param {Schema<"Game">} game */
  constructor(game) {
    this.#game = game;
  }

  /**
   * Fetches the cards that are named anywhere in `data`.
   * @param {unknown} data
   */
  async load(data) {
    const { system } = this.#game;
    if (!this.#cards.size) this.#cards = new Map(await cardsOfSystem(system));
    const ids = new Set(JSON.stringify(data).match(new RegExp(`(?<=")${system}\\.[\\w~-]+(?=")`, "g")));
    const fetchOne = async (/** @type {string} */ id) =>
      this.#cards.set(id, await getCard(id).catch(() => this.get(id)));
    await Promise.all([...ids].filter((id) => !this.#cards.has(id)).map(fetchOne));
  }

  /**
   * A card that cannot be read goes by its id.
   * @param {string} id
   * @returns {Card}
   */
  get = (id) =>
    this.#cards.get(id) ?? /** @type {Card} */ ({ id, name: id, type: "", text: "", attributes: {} });

  /** @param {string} id */
  picture(id) {
    return cardPicture(this.get(id), { eager: true });
  }
}
