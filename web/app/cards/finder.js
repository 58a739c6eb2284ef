// A search box with its filters and results. The catalogue and the deck editor each draw the cards their own way.

import { isRefusal } from "../core/api.js";
import { plainWords } from "../core/errors.js";
import { fill, h, uniqueId } from "../core/dom.js";
import { latest } from "../core/latest.js";
import { caption, plural } from "../core/text.js";
import { button, iconButton, segments, select } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { isInFieldOrDialog } from "../ui/keys.js";
import { pager } from "../ui/pager.js";
import { deferred, emptyState, errorState, loadingState, notice } from "../ui/states.js";
import { integerAttributes } from "./facts.js";
import { catalogueSource, PAGE_SIZE, searchCards } from "./query.js";
import { valueFilters } from "./value-filters.js";

const TYPING_PAUSE_MS = 140;
const LONGEST_PAGE = 500;

/** @typedef {import("./query.js").Search & { view: "pictures" | "list" }} FinderState */

/**
 * @typedef {object} FinderOptions
 * @property {System} system
 * @property {Partial<FinderState>} start
 * @property {(card: Card, view: FinderState["view"]) => HTMLLIElement} draw
 * @property {(state: FinderState) => void} [onShown] Called when new results are on the screen.
 * @property {(text: string) => string} [queryOf] Takes the query out of what was typed.
 * @property {(q: string) => import("./query.js").Source} [sourceFor] By default, the system's catalogue.
 * @property {() => Child} [widen] A way to find more, for when nothing is found.
 * @property {Child} [filters] More controls, which call `change`.
 * @property {AbortSignal} signal
 */

/** @param {Card[]} cards */
const idsOf = (cards) => cards.map(({ id }) => id).join(" ");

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
  #isRefresh = false;
  #pager = h("div");
  #results = h("div.results", loadingState());
  #fault = h("div.fault", { id: uniqueId() });
  #total = h("span.total", { role: "status" });
  #types = h("div.chips", { role: "group", "aria-label": "Card type" });
  /** @type {string[] | undefined} The types that have a chip; by default, all. */
  #offeredTypes;
  #values = h("div", { id: uniqueId(), hidden: true });
  #valuesToggle = button("Filters", () => this.#showValues(this.#values.hidden === true), {
    "aria-controls": this.#values.id,
    "aria-expanded": false,
  });

  /** @param {FinderOptions} options */
  constructor(options) {
    const { system, start, signal } = (this.#options = options);
    /** @type {FinderState} */
    this.state = {
      q: "",
      type: "",
      set: "",
      legal: "",
      values: {},
      within: "",
      sort: "",
      view: "pictures",
      ...start,
    };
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
      const { showSyntaxHelp } = await import("./syntax-help.js");
      const q = await showSyntaxHelp(system);
      if (q) this.change({ q });
    };
    const box = h("div.search-box", icon("search"), this.input, iconButton("help", "Search syntax", help));
    const tools = h(
      "div.finder-tools",
      this.#total,
      options.filters,
      this.#valuesToggle,
      this.#sortControl(),
      this.#viewControl(),
    );
    this.element = h(
      "div.finder",
      h("div.finder-controls", { role: "search" }, box, this.#fault, this.#types, tools, this.#values),
      this.#results,
    );
    this.#search = latest((signal) => this.#load(signal), signal);
    this.change({});
    if (Object.keys(this.state.values).length) this.#showValues(true);
  }

  /** @param {string[] | undefined} types Those that can be found at all; undefined for every type. */
  offerTypes(types) {
    if (String(types) === String(this.#offeredTypes)) return;
    this.#offeredTypes = types;
    this.#drawTypes();
  }

  /** @param {boolean} isOpen */
  #showValues(isOpen) {
    this.#values.hidden = !isOpen;
    this.#valuesToggle.ariaExpanded = String(isOpen);
    /**
     * @param {string} name
     * @param {string} value
     */
    const choose = (name, value) => {
      const chosen = Object.entries({ ...this.state.values, [name]: value }).filter(([, value]) => value);
      this.change({ values: Object.fromEntries(chosen) });
    };
    fill(
      this.#values,
      isOpen && deferred(() => valueFilters(this.#options.system, this.state.values, choose)),
    );
  }

  #clear() {
    this.change({ q: "", type: "", values: {} });
    this.#showValues(false);
  }

  /**
   * @param {Partial<FinderState>} changes
   * @param {number} [pauseMs]
   */
  change(changes, pauseMs) {
    Object.assign(this.state, changes);
    if (this.input.value !== this.state.q) this.input.value = this.state.q;
    if (!pauseMs) this.#drawTypes();
    const chosen = Object.keys(this.state.values).length;
    this.#valuesToggle.textContent = chosen ? `Filters (${chosen})` : "Filters";
    this.#results.ariaBusy = "true";
    this.#isRefresh = false;
    this.settled = this.#search(pauseMs);
  }

  /** Searches again, for a source whose answer may have changed, and keeps the loaded pages and the scroll position. */
  refresh() {
    this.#isRefresh = this.isCurrent;
    return (this.settled = this.#search());
  }

  /**
   * Searches under the present filters, and shows nothing.
   * @param {string} q
   * @param {AbortSignal} signal
   * @param {number} [size]
   */
  find(q, signal, size) {
    const { system, sourceFor } = this.#options;
    return searchCards(sourceFor?.(q) ?? catalogueSource(system.id), { ...this.state, q }, signal, size);
  }

  /** Whether the results on the screen answer what is in the box. */
  get isCurrent() {
    return !this.#results.ariaBusy && this.input.ariaInvalid !== "true";
  }

  /** @param {KeyboardEvent} event */
  #focusOnSlash(event) {
    if (event.key !== "/" || isInFieldOrDialog(event)) return;
    event.preventDefault();
    this.input.focus();
    this.input.select();
  }

  #drawTypes() {
    const types = Object.keys(this.#options.system.types).filter(
      (type) => type === this.state.type || (this.#offeredTypes?.includes(type) ?? true),
    );
    const chips = ["", ...types].map((type) => {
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
      ["release,set,number", "By set and number"],
      ["-release,set,number", "Newest first"],
    ];
    const { system } = this.#options;
    for (const name of integerAttributes(system)) {
      const label = system.fields[name]?.label ?? caption(name);
      orders.push([name, `${label} ↑`], [`-${name}`, `${label} ↓`]);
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
    const { queryOf = (text) => text, onShown } = this.#options;
    const q = queryOf(this.state.q);
    const isRefresh = this.#isRefresh;
    const size = isRefresh ? Math.min(Math.max(this.cards.length, PAGE_SIZE), LONGEST_PAGE) : PAGE_SIZE;
    try {
      const found = await this.find(q, signal, size);
      signal.throwIfAborted();
      this.#showFault(null);
      const isSame = isRefresh && this.cards.length > 0 && idsOf(found.items) === idsOf(this.cards);
      // Replacing the elements would lose a click in progress.
      if (!isSame) this.#showCards(found.items);
      this.#showRest(found);
      if (isSame) return;
      if (!isRefresh) this.#results.scrollTop = 0;
    } catch (error) {
      signal.throwIfAborted();
      // The last results stay while a query is half typed.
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

  /** @param {Card[]} cards */
  #showCards(cards) {
    this.list = h("ul.plain", { class: `card-${this.state.view}`, "aria-label": "Cards found" });
    this.cards = [];
    this.#append(cards);
    const clear = button("Clear the search", () => this.#clear());
    const canClear = Boolean(this.state.q || this.state.type || Object.keys(this.state.values).length);
    fill(
      this.#results,
      cards.length
        ? [this.list, this.#pager]
        : emptyState(
            "No cards found",
            "Try fewer words or filters.",
            canClear && clear,
            this.#options.widen?.(),
          ),
    );
  }

  /** @param {Card[]} cards */
  #append(cards) {
    this.cards.push(...cards);
    this.list.append(...cards.map((card) => this.#options.draw(card, this.state.view)));
  }

  /** @param {Awaited<ReturnType<typeof searchCards>>} found */
  #showRest({ total, cursor, more }) {
    this.total = total;
    fill(this.#total, plural(total, "card"));
    fill(
      this.#pager,
      pager(cursor, more, (cards) => this.#append(cards), { restoresPages: true }),
    );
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
    const applySuggestion = () =>
      this.change({ q: before + rest.replace(/^[\w-]*/, () => suggestion ?? "") });
    const message = plainWords(errors?.[0]?.message ?? detail);
    return notice(
      "warn",
      h(
        "div.row.spread",
        message,
        suggestion && button(`Use ${suggestion}`, applySuggestion, { class: "small" }),
      ),
    );
  }
}
