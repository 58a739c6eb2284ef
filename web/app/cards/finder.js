// A search box with its filters and results. The catalogue and the deck editor each draw the cards their own way.

import { isRefusal } from "../core/api.js";
import { plainWords } from "../core/errors.js";
import { fill, h, uniqueId } from "../core/dom.js";
import { latest } from "../core/latest.js";
import { caption, plural } from "../core/text.js";
import { button, iconButton, segments, select } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { isTaken } from "../ui/keys.js";
import { pager } from "../ui/pager.js";
import { emptyState, errorState, loadingState, notice } from "../ui/states.js";
import { integerAttributes } from "./facts.js";
import { searchCards } from "./query.js";
import { showSyntaxHelp } from "./syntax-help.js";

const TYPING_PAUSE_MS = 140;

/** @typedef {import("./query.js").Search & { view: "pictures" | "list" }} FinderState */

/**
 * @typedef {object} FinderOptions
 * @property {System} system
 * @property {Partial<FinderState>} start
 * @property {(card: Card, view: FinderState["view"]) => HTMLLIElement} draw
 * @property {(state: FinderState) => void} [onShown] Called when new results are on the screen.
 * @property {(text: string) => string} [queryOf] Takes the query out of what was typed.
 * @property {Child} [filters] More controls, which call `change`.
 * @property {AbortSignal} signal
 */

export class Finder {
  /** @type {Card[]} The cards on the screen, in the order of `list`'s children. */
  cards = [];
  /** How many cards were found, on all pages. */
  total = 0;
  list = h("ul");
  /** Settles when the results match the state. */
  settled = Promise.resolve();
  #options;
  #search;
  #results = h("div.results", loadingState());
  #fault = h("div.fault", { id: uniqueId() });
  #total = h("span.total", { role: "status" });
  #types = h("div.chips", { role: "group", "aria-label": "Card type" });

  /** @param {FinderOptions} options */
  constructor(options) {
    const { system, start, signal } = (this.#options = options);
    /** @type {FinderState} */
    this.state = { q: "", type: "", set: "", legal: "", sort: "", view: "pictures", ...start };
    this.input = h("input", {
      type: "search",
      value: this.state.q,
      placeholder: "Search by name, text or field",
      "aria-label": "Search cards",
      "aria-describedby": this.#fault.id,
      maxlength: 400,
      // On a phone it would raise the keyboard over the cards.
      autofocus: matchMedia("(pointer: fine)").matches,
      autocomplete: "off",
      autocapitalize: "none",
      spellcheck: "false",
    });
    this.input.addEventListener("input", () => this.change({ q: this.input.value }, TYPING_PAUSE_MS));
    addEventListener("keydown", (event) => this.#focusOnSlash(event), { signal });
    const help = async () => {
      const q = await showSyntaxHelp(system);
      if (q) this.change({ q });
    };
    const box = h("div.search-box", icon("search"), this.input, iconButton("help", "Search syntax", help));
    const tools = h(
      "div.finder-tools",
      this.#total,
      options.filters,
      this.#sortControl(),
      this.#viewControl(),
    );
    this.element = h(
      "div.finder",
      h("div.finder-controls", { role: "search" }, box, this.#fault, this.#types, tools),
      this.#results,
    );
    this.#search = latest((signal) => this.#load(signal), signal);
    this.change({});
  }

  /**
   * @param {Partial<FinderState>} changes
   * @param {number} [pauseMs]
   */
  change(changes, pauseMs) {
    Object.assign(this.state, changes);
    if (this.input.value !== this.state.q) this.input.value = this.state.q;
    if (!pauseMs) this.#drawTypes();
    this.#results.ariaBusy = "true";
    this.settled = this.#search(pauseMs);
  }

  /** Whether the results on the screen answer what is in the box. */
  get isCurrent() {
    return !this.#results.ariaBusy && this.input.ariaInvalid !== "true";
  }

  /** @param {KeyboardEvent} event */
  #focusOnSlash(event) {
    if (event.key !== "/" || isTaken(event)) return;
    event.preventDefault();
    this.input.focus();
    this.input.select();
  }

  #drawTypes() {
    const chips = ["", ...Object.keys(this.#options.system.types)].map((type) => {
      const props = { "aria-pressed": type === this.state.type, "data-key": `type ${type}` };
      return button(
        caption(type) || "All",
        () => this.change({ type: type === this.state.type ? "" : type }),
        props,
      );
    });
    fill(this.#types, chips);
  }

  #sortControl() {
    /** @type {[string, string][]} */
    const orders = [
      ["", "By name"],
      ["type", "By type"],
    ];
    for (const name of integerAttributes(this.#options.system)) {
      orders.push([name, `${caption(name)} ↑`], [`-${name}`, `${caption(name)} ↓`]);
    }
    return select(orders, this.state.sort, (sort) => this.change({ sort }), { "aria-label": "Sort" });
  }

  #viewControl() {
    return segments(
      "View",
      [
        ["pictures", "Pictures"],
        ["list", "List"],
      ],
      this.state.view,
      (view) => this.change({ view }),
    );
  }

  /** @param {AbortSignal} signal */
  async #load(signal) {
    const { system, queryOf = (text) => text, onShown } = this.#options;
    const q = queryOf(this.state.q);
    try {
      const found = await searchCards(system.id, { ...this.state, q }, signal);
      signal.throwIfAborted();
      this.#showFault(null);
      this.#show(found);
    } catch (error) {
      signal.throwIfAborted();
      // Half-typed syntax is no reason to take the last results away.
      if (isRefusal(error, "invalid_query")) this.#showFault(this.#explain(error.problem, q));
      else {
        this.cards = [];
        fill(
          this.#results,
          errorState(error, () => this.change({})),
        );
      }
      if (!this.cards.length && this.input.ariaInvalid === "true") fill(this.#results);
    }
    this.#results.ariaBusy = null;
    onShown?.(this.state);
  }

  /** @param {Awaited<ReturnType<typeof searchCards>>} found */
  #show({ items, total, cursor, more }) {
    const { view } = this.state;
    const list = (this.list = h("ul.plain", { class: `card-${view}`, "aria-label": "Cards found" }));
    const cards = (this.cards = /** @type {Card[]} */ ([]));
    /** @param {Card[]} page */
    const append = (page) => {
      cards.push(...page);
      list.append(...page.map((card) => this.#options.draw(card, view)));
    };
    append(items);
    this.total = total;
    const clear = button("Clear the search", () => this.change({ q: "", type: "" }));
    const canClear = Boolean(this.state.q || this.state.type);
    fill(this.#total, plural(total, "card"));
    fill(
      this.#results,
      total
        ? [list, pager(cursor, more, append, { keepsPlace: true })]
        : emptyState("No cards found", "Try fewer words or filters.", canClear && clear),
    );
    this.#results.scrollTop = 0;
  }

  /** @param {Child} fault */
  #showFault(fault) {
    this.input.ariaInvalid = String(fault !== null);
    fill(this.#fault, fault);
  }

  /**
   * @param {import("../core/api.js").ApiError["problem"]} problem
   * @param {string} q
   */
  #explain({ detail, errors, position = 0, suggestion }, q) {
    const letters = [...q];
    const before = letters.slice(0, position).join("");
    const rest = letters.slice(position).join("");
    const mended = () => this.change({ q: before + rest.replace(/^[\w-]*/, () => suggestion ?? "") });
    const message = plainWords(errors?.[0]?.message ?? detail);
    return notice(
      "warn",
      h("div.row.spread", message, suggestion && button(`Use ${suggestion}`, mended, { class: "small" })),
    );
  }
}
