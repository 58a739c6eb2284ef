import { term } from "../cards/query.js";
import { api, isRefusal } from "../core/api.js";
import { getFormat, getSystem, lookUpCards } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { latest } from "../core/latest.js";
import { navigate, reload, setTitle, setUrl } from "../core/router.js";
import { onUserChange, username } from "../core/session.js";
import { insights } from "../decks/insights.js";
import { idsOf, sizeOf } from "../decks/list.js";
import { pointAtLines, verdictBadge } from "../decks/verdict.js";
import { button, segments } from "../ui/controls.js";
import { acceptDrops } from "../ui/files.js";
import { isTaken } from "../ui/keys.js";
import { signInWall } from "../ui/sign-in.js";
import { emptyState } from "../ui/states.js";
import { blank } from "./content.js";
import { showImport } from "./import.js";
import { listPane } from "./list-pane.js";
import { FIRST_FORMAT, openSaved, openUnsaved, replace } from "./open.js";
import { watchSaved } from "./saving.js";
import { searchPane } from "./search-pane.js";
import { toolbar } from "./toolbar.js";
import { verdictPane } from "./verdict-pane.js";

/** @import { Draft } from "./draft.js" */

/** A run of clicks is judged once. */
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
  if (!format) return lostFormat(draft, signal);
  const [system, cards] = await Promise.all([
    getSystem(format.system),
    lookUpCards(idsOf(draft.content.cards)),
  ]);
  const bar = await toolbar(draft, system, signal);
  signal.throwIfAborted();

  const showAddress = () => {
    if (signal.aborted) return;
    setUrl(draft.saved ? `/decks/${draft.saved.id}/edit` : "/build");
    setTitle(draft.content.name || "Deck editor");
  };
  draft.addEventListener("change", showAddress);
  showAddress();
  watchSaved(draft, signal);
  addEventListener("paste", (event) => importPasted(event, draft), { signal });
  return acceptDrops(workbench(draft, system, cards, bar, signal), (file) => showImport(draft, file));
}

/**
 * The three panes, kept in step with the draft. On a narrow screen they take turns.
 * @param {Draft} draft
 * @param {System} system
 * @param {Map<string, Card>} cards
 * @param {HTMLElement} bar
 * @param {AbortSignal} signal
 */
function workbench(draft, system, cards, bar, signal) {
  /** @type {import("./list-pane.js").Findings} */
  const findings = { cards };
  const [size, badge] = [h("span.badge"), h("span")];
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
  const turnTo = (index) => tabs.querySelectorAll("button")[index]?.click();

  const search = searchPane(draft, system, signal);
  const list = listPane(draft, system, (zone) => {
    turnTo(0);
    search.finder.change({ q: term("zone", zone), type: "" });
    search.finder.input.focus();
  });
  const verdict = verdictPane(draft, (ids) => {
    turnTo(1);
    pointAtLines(list.element, ids);
  });
  const charts = insights(system, signal, (stats) => list.show(Object.assign(findings, { stats })));
  const advice = h("aside.pane.advice-pane.stack", verdict.element, charts.element);
  /** @type {HTMLElement} */
  const element = h(
    "div.editor",
    { "data-pane": "search" },
    bar,
    h("div.pane-tabs", tabs),
    search.element,
    list.element,
    advice,
  );

  const judge = latest(async (signal) => {
    const { format: id, cards: entries } = draft.content;
    try {
      const format = await getFormat(id);
      if (format.system !== system.id) return await reload();
      await learnCards();
      signal.throwIfAborted();
      charts.show({ format: id, list: entries, cards });
      findings.verdict = await api.post("/decks/validate", { body: { format: id, cards: entries }, signal });
      verdict.show(findings.verdict, format);
      fill(badge, verdictBadge(findings.verdict));
      list.show(findings);
    } catch (error) {
      signal.throwIfAborted();
      fill(badge);
      verdict.fail(error, () => judge());
    }
  }, signal);

  /** Cards that came from a search are at hand, and take no request. */
  async function learnCards() {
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
    const draw = () => list.show(findings);
    // If the cards cannot be had, their ids stand in, and the verdict's place tells why.
    if (entries.every(({ card }) => cards.has(card))) draw();
    else learnCards().then(draw, draw);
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
  const isList = isSearch ? file || text.includes("\n") : !isTaken(event) && (file || text);
  if (!isList) return;
  event.preventDefault();
  showImport(draft, text || file);
}

/**
 * @param {Draft} draft
 * @param {AbortSignal} signal
 */
function lostFormat(draft, signal) {
  onUserChange(reload, signal);
  const startAnew = async () => (await replace(draft, blank(FIRST_FORMAT))) && reload();
  const advice = `The draft is for “${draft.content.format}”, which is private or has been deleted. If it is yours, sign in.`;
  return emptyState("The draft's format is out of reach", advice, button("Start a new deck", startAnew));
}
