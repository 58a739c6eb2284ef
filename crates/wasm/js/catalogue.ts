import { fetchNewest, withChanges } from "./changes.js";
import { asUtf8 } from "./encoding.js";
import { Instance } from "./instance.js";
import type * as api from "./types.js";

/** A card as the module names it. */
type Hit = Pick<api.Card, "id" | "legal_in" | "spoiler">;

/**
 * One version of a system. Each method answers as the route of its name does, by today's date in UTC, and
 * throws a `QuarterdeckError` where that would refuse.
 */
export class Catalogue {
  readonly #module: WebAssembly.Module;
  readonly #instance: Instance;
  readonly #bulk: api.Bulk;
  readonly #cards: Map<string, api.Card>;

  private constructor(module: WebAssembly.Module, instance: Instance, bulk: api.Bulk) {
    this.#module = module;
    this.#instance = instance;
    this.#bulk = bulk;
    this.#cards = new Map(bulk.items.map((card) => [card.id, card]));
  }

  /** As `load`, for a bundler or a runtime that compiles `quarterdeck.wasm` in its own way. */
  static async from(module: WebAssembly.Module, bulk: string | api.Bulk): Promise<Catalogue> {
    const text = typeof bulk === "string" ? bulk : JSON.stringify(bulk);
    const instance = await Instance.load(module, text);
    return new Catalogue(module, instance, typeof bulk === "string" ? JSON.parse(bulk) : bulk);
  }

  get version(): number {
    return this.#bulk.version;
  }

  get system(): api.Bulk["system"] {
    return this.#bulk.system;
  }

  get sets(): api.Bulk["sets"] {
    return this.#bulk.sets;
  }

  get formats(): api.Bulk["formats"] {
    return this.#bulk.formats;
  }

  /** Text to store, which `load` takes. */
  save(): string {
    return JSON.stringify(this.#bulk);
  }

  /** The catalogue after every page of one answer of `GET /systems/{id}/changes`. This one stays as it is. */
  async apply(pages: api.Changes[]): Promise<Catalogue> {
    return Catalogue.from(this.#module, withChanges(this.#bulk, pages));
  }

  /** Fetches the changes and applies them. It gives this same catalogue if there are none. */
  async refresh(get: api.Get): Promise<Catalogue> {
    const newest = await fetchNewest(this.#bulk, get);
    return newest === this.#bulk ? this : Catalogue.from(this.#module, newest);
  }

  card(id: string): api.Card | undefined {
    return this.#page("lookup", { ids: [id] }).items[0];
  }

  /** `GET /cards` */
  search(search: api.Search = {}): api.CardPage {
    return { ...this.#page("search", search), system: this.system.id };
  }

  /** `GET /cards/autocomplete` */
  complete(typed: string, limit?: number): api.Card[] {
    return this.#page("complete", { q: typed, limit }).items;
  }

  /** `POST /decks/validate` */
  validate({ format, cards }: api.List): api.Verdict {
    return this.#call("validate", { format, cards });
  }

  /** `POST /decks/candidates` */
  candidates(search: api.CandidateSearch): api.CandidatePage {
    return this.#page("candidates", search);
  }

  /** `POST /decks/repair`. A hard one can take seconds, so a page may want to run it in a worker. */
  repair({ format, cards, keep }: api.List & { keep?: string[] }): api.Repair {
    return this.#call("repair", { format, cards, keep });
  }

  /** `POST /decks/import`. `charset` is for bytes that are not UTF-8. */
  import(file: string | Uint8Array, options: { format: string; charset?: string }): api.ImportedDeck {
    return this.#call("import", { format: options.format }, asUtf8(file, options.charset));
  }

  /** `POST /decks/export` */
  export(deck: api.ListToExport, kind: api.ExportKind = "text"): api.ExportedFile {
    return this.#call("export", { ...deck, as: kind });
  }

  #call<Answer>(operation: string, request: object, file?: Uint8Array): Answer {
    return this.#instance.call(operation, JSON.stringify(request), file);
  }

  #page(operation: string, request: object): api.CandidatePage {
    const page = this.#call<Omit<api.CandidatePage, "items"> & { items: Hit[] }>(operation, request);
    return { ...page, items: page.items.map((hit) => this.#card(hit)) };
  }

  #card(hit: Hit): api.Card {
    const card = { ...(this.#cards.get(hit.id) as api.Card), ...hit };
    if (!card.spoiler) delete card.spoiler;
    return card;
  }
}
