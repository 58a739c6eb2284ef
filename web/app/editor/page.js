import { term } from "../cards/query.js";
import { api, isRefusal } from "../core/api.js";
import { getFormat, getSystem, lookUpCards } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { latest } from "../core/latest.js";
import { navigate, reload, setTitle, setUrl } from "../core/router.js";
import { onUserChange, username } from "../core/session.js";
import { budgetMeters, budgetsOf } from "../decks/budgets.js";
import { FIRST_FORMAT } from "../decks/format-select.js";
import { insights } from "../decks/insights.js";
import { idsOf, sizeOf } from "../decks/list.js";
import { highlightLines, verdictBadge } from "../decks/verdict.js";
import { button, segments } from "../ui/controls.js";
import { acceptDrops } from "../ui/files.js";
import { isInFieldOrDialog } from "../ui/keys.js";
import { signInWall } from "../ui/sign-in.js";
import { emptyState } from "../ui/states.js";
import { importInto } from "./actions.js";
import { blank } from "./content.js";
import { listPane } from "./list-pane.js";
import { openSaved, openUnsaved, replace } from "./open.js";
import { watchSaved } from "./saving.js";
import { searchPane } from "./search-pane.js";
import { toolbar } from "./toolbar.js";
import { verdictPane } from "./verdict-pane.js";

/** @import { Draft } from "./draft.js" */

/** The debounce for validation. */
const EDITING_PAUSE_MS = 120;

/** @param {Visit} visit */
export default async function editorPage(visit) {
  const { params, signal } = visit;
  if (params.id && !username())
    return signInWall("Only a deck's owner can edit it. Any unsaved changes are kept.", signal);
  const draft = await (params.id ? openSaved(params.id, signal) : openUnsaved(visit));
  signal.throwIfAborted();
  if (draft.saved && draft.saved.author !== username()) {
    navigate(`/decks/${draft.saved.id}`, { replace: true });
    return null;
  }
  const format = await getFormat(draft.content.format).catch((error) =>
    isRefusal(error, 404) ? null : Promise.reject(error),
  );
  if (!format) return missingFormat(draft, signal);
  const body = { format: format.id, cards: draft.content.cards };
  const [system, cards, stats] = await Promise.all([
    getSystem(format.system),
    lookUpCards(idsOf(body.cards)),
    // The stats say whether a leader is missing. If the request fails, the charts repeat it and show the error.
    api.post("/decks/stats", { body, signal }).catch(() => undefined),
  ]);
  const bar = await toolbar(draft, system, signal);
  signal.throwIfAborted();

  const updateUrl = () => {
    if (signal.aborted) return;
    setUrl(draft.saved ? `/decks/${draft.saved.id}/edit` : "/build");
    setTitle(draft.content.name || "Deck editor");
  };
  draft.addEventListener("change", updateUrl);
  updateUrl();
  watchSaved(draft, signal);
  addEventListener("paste", (event) => importPasted(event, draft), { signal });
  return acceptDrops(editorPanes(draft, system, { cards, stats }, bar, signal), (file) =>
    importInto(draft, file),
  );
}

/**
 * The three panes, kept in step with the draft. A narrow screen shows one at a time.
 * @param {Draft} draft
 * @param {System} system
 * @param {import("./list-pane.js").Analysis} analysis
 * @param {HTMLElement} bar
 * @param {AbortSignal} signal
 */
function editorPanes(draft, system, analysis, bar, signal) {
  const { cards } = analysis;
  const size = h("span.badge");
  const badge = h("span");
  const meters = h("div.totals");
  const tabs = segments(
    "Pane",
    [
      ["search", "Cards"],
      ["list", ["Deck", size]],
      ["advice", ["Check", badge]],
    ],
    "search",
    (pane) => (element.dataset.pane = pane),
  );
  /** @param {number} index */
  const showPane = (index) => tabs.querySelectorAll("button")[index]?.click();

  const search = searchPane(draft, system, analysis.stats, signal);
  const list = listPane(draft, system, (zone) => {
    showPane(0);
    search.finder.change({ q: term("zone", zone), type: "" });
    search.finder.input.focus();
  });
  const verdict = verdictPane(draft, cards, (ids) => {
    showPane(1);
    highlightLines(list.element, ids);
  });
  const charts = insights(system, signal, (stats, entries) => {
    // Stats of an earlier list could ask again for a leader that has just been chosen.
    if (JSON.stringify(entries) !== JSON.stringify(draft.content.cards)) return;
    analysis.stats = stats;
    list.show(analysis);
    search.show(stats);
    fill(meters, budgetMeters(budgetsOf(stats, system)));
  });
  const extras = h("div.stack.suggestions");
  /** @type {Promise<() => Promise<void>> | undefined} */
  let suggesting;
  const suggest = async () => {
    if (!suggesting && !draft.content.cards.length && !username()) return;
    suggesting ??= import("./suggestions.js").then(({ suggestions }) =>
      suggestions(draft, system, extras, search.ownedFilter, signal),
    );
    // The editor works without them, so it goes on if they cannot be loaded.
    await suggesting.then(
      (refresh) => refresh(),
      () => (suggesting = undefined),
    );
  };
  search.ownedFilter.control.addEventListener("change", suggest);
  const advice = h("aside.pane.advice-pane.stack", verdict.element, extras, charts.element);
  /** @type {HTMLElement} */
  const element = h(
    "div.editor",
    { "data-pane": "search" },
    bar,
    h("div.pane-tabs", meters, tabs),
    search.element,
    list.element,
    advice,
  );

  const judge = latest(async (signal) => {
    const { format: id, cards: entries } = draft.content;
    try {
      const format = await getFormat(id);
      if (format.system !== system.id) return await reload();
      await loadCards();
      signal.throwIfAborted();
      charts.show({ format: id, list: entries, cards });
      analysis.verdict = await api.post("/decks/validate", { body: { format: id, cards: entries }, signal });
      verdict.show(analysis.verdict, format);
      fill(badge, verdictBadge(analysis.verdict));
      list.show(analysis);
      suggest();
    } catch (error) {
      signal.throwIfAborted();
      fill(badge);
      verdict.fail(error, () => judge());
    }
  }, signal);

  /** Cards that came from a search are cached, and need no request. */
  async function loadCards() {
    const unknown = idsOf(draft.content.cards).filter((id) => !cards.has(id));
    for (const [id, card] of await lookUpCards(unknown)) cards.set(id, card);
  }

  let judged = "";
  const show = () => {
    const { format, cards: entries } = draft.content;
    const subject = JSON.stringify([format, entries]);
    if (subject === judged) return;
    judge(judged ? EDITING_PAUSE_MS : 0);
    judged = subject;
    fill(size, sizeOf(entries));
    const draw = () => list.show(analysis);
    // If the cards fail to load, the list shows their ids, and the verdict pane shows the error.
    if (entries.every(({ card }) => cards.has(card))) draw();
    else loadCards().then(draw, draw);
  };
  draft.addEventListener("change", show);
  onUserChange(() => judge(), signal);
  addEventListener("online", () => judge(), { signal });
  show();
  return element;
}

/**
 * A list can be pasted anywhere but into a field, and into the search box if it has several lines.
 * @param {ClipboardEvent} event
 * @param {Draft} draft
 */
function importPasted(event, draft) {
  const [file] = event.clipboardData?.files ?? [];
  const text = event.clipboardData?.getData("text/plain").trim() ?? "";
  const isSearch = event.target instanceof HTMLInputElement && event.target.type === "search";
  const isList = isSearch ? file || text.includes("\n") : !isInFieldOrDialog(event) && (file || text);
  if (!isList) return;
  event.preventDefault();
  importInto(draft, text || file);
}

/**
 * @param {Draft} draft
 * @param {AbortSignal} signal
 */
function missingFormat(draft, signal) {
  onUserChange(reload, signal);
  const startAnew = async () => (await replace(draft, blank(FIRST_FORMAT))) && reload();
  const advice = `The draft is for “${draft.content.format}”, which is private or has been deleted. If it is yours, sign in.`;
  return emptyState("The draft's format is not available", advice, button("Start a new deck", startAnew));
}
