import { showCard } from "../cards/facts.js";
import { missingCards } from "../collection/missing.js";
import { commentSection } from "../community/comments.js";
import { likeButton } from "../community/like.js";
import { relatedDecks } from "../community/related.js";
import { showReport } from "../community/report.js";
import { writeUp } from "../community/write-up.js";
import { api, isRefusal, withQuery } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { navigate, reload, setTitle, setUrl } from "../core/router.js";
import { onUserChange, username } from "../core/session.js";
import { ago, caption, plural } from "../core/text.js";
import { forgetDraft, storedDraft } from "../editor/stored.js";
import { cardPicture } from "../ui/card-picture.js";
import { button, iconButton, segments } from "../ui/controls.js";
import { confirmAction } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { withAccount } from "../ui/sign-in.js";
import { showPrinting } from "../ui/print.js";
import { deferred, emptyState, notice } from "../ui/states.js";
import { toast } from "../ui/toast.js";
import { takenDownNotice, visibilityBadge } from "../ui/visibility.js";
import { budgetMeters, budgetsOf, shareTags } from "./budgets.js";
import { showExport } from "./export.js";
import { fetchCatalogueOf, fetchDeck } from "./fetch.js";
import { showHistory } from "./history.js";
import { insights } from "./insights.js";
import { deckRecord } from "./record.js";
import { showSharing } from "./share.js";
import { unsavedNotice } from "./unsaved.js";
import { cardsAtFault, highlightLines, verdictReport } from "./verdict.js";
import { arrange, gauge, lineLabel, typeGroups, zoneOrder } from "./zones.js";

const MOST_LEADERS = 2;

/** @param {Visit} visit */
export default async function deckPage({ params: { id = "" }, query, signal }) {
  // Signing in may reveal the deck, or make it the user's own.
  onUserChange(reload, signal);
  const revision = Number(query.get("revision"));
  const deck = await fetchDeck(id, { query, signal }).catch((error) =>
    isRefusal(error, 404) && !revision && username() && storedDraft(id) ? null : Promise.reject(error),
  );
  if (!deck) {
    const link = h("a.button.primary", { href: `/decks/${id}/edit` }, "Open the draft");
    return emptyState("This deck is deleted", "Your unsaved draft of it is still on this device.", link);
  }
  const { format, system, cards, isHidden } = await fetchCatalogueOf(deck, signal);
  const [notes, like] = await Promise.all([
    writeUp(deck, system, signal),
    !isHidden && !revision && likeButton(deck, signal),
  ]);
  setTitle(deck.name);

  const list = h("div.deck-sheet");
  const faults = cardsAtFault(deck.verdict);
  let view = isHidden || query.get("view") === "list" ? "list" : "pictures";
  /** @type {Schema<"DeckStats"> | undefined} */
  let stats;
  /** @param {import("./zones.js").Line} line */
  const draw = (line) => {
    const { face, card, count } = line;
    const props = { "data-card": card, class: faults.has(card) && "at-fault", title: faults.get(card) };
    const costs = h("span.costs", shareTags(budgetsOf(stats, system), card));
    if (view === "list" || !face)
      return h("li.line", props, h("b.count", count), lineLabel(line, system), costs);
    return h(
      "li.stacked",
      props,
      h(
        "button.bare",
        { onclick: () => showCard(face, system) },
        cardPicture(face, { set: line.printing ?? undefined }),
      ),
      costs,
      h("b.copies", `×${count}`),
    );
  };
  const show = () => {
    const order = zoneOrder(system, stats);
    const zones = arrange(deck.cards, cards, system)
      .filter(({ count }) => count > 0)
      .sort((a, b) => order.indexOf(a.zone) - order.indexOf(b.zone));
    const sections = zones.map(({ zone, count, groups }) =>
      h(
        "section",
        gauge(
          caption(zone),
          count,
          stats?.zones.find((limit) => limit.zone === zone),
        ),
        view === "list"
          ? h("div.as-list", typeGroups(groups, draw))
          : h(
              "ul.plain.card-pictures",
              groups.map(({ lines }) => lines.map(draw)),
            ),
      ),
    );
    fill(
      list,
      budgetMeters(budgetsOf(stats, system)),
      sections.length ? sections : h("p.muted", "This deck has no cards yet."),
    );
  };
  const charts = insights(system, signal, (first) => {
    if (stats) return;
    stats = first;
    show();
  });
  show();
  if (!isHidden) charts.show({ format: deck.format, list: deck.cards, cards });
  const views = segments(
    "View",
    [
      ["pictures", "Pictures"],
      ["list", "List"],
    ],
    view,
    (chosen) => {
      view = chosen;
      setUrl(
        withQuery(location.pathname, { revision: revision || null, view: view === "list" ? view : null }),
      );
      show();
    },
  );
  const verdict = h(
    "section.stack.tight",
    verdictReport(deck.verdict, format, (ids) => highlightLines(list, ids)),
  );
  return h(
    "div.page",
    revision > 0 &&
      notice("info", `This is revision ${revision}. `, h("a", { href: `/decks/${id}` }, "See the newest")),
    takenDownNotice(deck),
    isHidden &&
      notice(
        "info",
        "This deck's game or format is now private. You can still read and export the deck, with its cards as they last were.",
      ),
    unsavedNotice(id),
    heading(deck, format, system, cards),
    isHidden ? keptActions(deck) : h("div.row.spread", actions(deck, format, system, revision, like), views),
    h(
      "div.deck-layout",
      h("div.stack", notes, h("div.panel", list)),
      h(
        "aside.panel.stack",
        verdict,
        !isHidden &&
          username() &&
          deferred(async () => (await missingCards(system, deck.cards, signal)) ?? collectionHint(system)),
        !isHidden && charts.element,
        (format.playable_as || !system.play) && deferred(() => deckRecord(deck, signal)),
      ),
    ),
    !isHidden &&
      !revision &&
      h(
        "div.deck-layout",
        deferred(() => commentSection(deck, system, signal)),
        deferred(() => relatedDecks(deck, signal)),
      ),
  );
}

/** @param {System} system */
function collectionHint({ id }) {
  const link = h("a", { href: withQuery("/collection", { system: id }) }, "Record your collection");
  return h("small", link, " to see which of these cards you lack.");
}

/**
 * @param {Deck} deck
 * @param {Format} format
 * @param {System} system
 * @param {Map<string, Card>} cards
 */
function heading(deck, format, system, cards) {
  const { name, tags, author, parent, visibility, updated_at } = deck;
  const toComments = () => document.querySelector("[aria-label=Comments]")?.scrollIntoView();
  const decksUrl = (/** @type {object} */ filter) => withQuery("/decks", filter);
  const leaders = deck.leaders
    .slice(0, MOST_LEADERS)
    .map((leader) => [
      " · ",
      h(
        "a",
        { href: decksUrl({ format: format.id, leader }), title: "Other decks that it leads" },
        cards.get(leader)?.name,
      ),
    ]);
  return h(
    "header.stack.tight",
    h("p.eyebrow", `${system.name} · `, h("a", { href: `/formats/${format.id}` }, format.name), leaders),
    h("h1", name),
    h(
      "p.row.muted",
      h(
        "span",
        author
          ? ["By ", h("a", { href: `/users/${author}` }, author), `, saved ${ago(updated_at)}`]
          : "Starter deck",
      ),
      parent && h("a", { href: `/decks/${parent}` }, "Forked from another deck"),
      deck.comments > 0 && button(plural(deck.comments, "comment"), toComments, { class: "link" }),
      visibilityBadge(deck),
      tags.map((tag) =>
        h("a.badge.info", { href: decksUrl({ tag, shelf: visibility === "public" ? null : "mine" }) }, tag),
      ),
    ),
  );
}

/**
 * @param {Deck} deck
 * @param {Format} format
 * @param {System} system
 * @param {number} revision 0 for the newest.
 * @param {Child} like
 */
function actions(deck, format, system, revision, like) {
  const { id } = deck;
  const isOwner = deck.author !== null && deck.author === username();
  const fork = async () => {
    const request = {
      path: { id },
      body: { revision: deck.revision },
    };
    const copy = await withAccount({ reason: "A fork is saved with your account." }, () =>
      api.post("/decks/{id}/fork", request),
    );
    if (copy) await navigate(`/decks/${copy.id}/edit`);
  };
  const share = async () => {
    const current = await api.get("/decks/{id}", { path: { id } });
    let newest = current;
    await showSharing(current, isOwner ? (changed) => (newest = changed) : null);
    if (newest.revision !== deck.revision || newest.visibility !== deck.visibility) await reload();
  };
  const history = async () => (await showHistory(id, { isOwner })) && navigate(`/decks/${id}`);
  const isPlayable = (format.playable_as || !system.play) && deck.verdict.legal && !revision;
  return h(
    "div.row.deck-actions",
    isOwner && !revision
      ? h("a.button.primary", { href: `/decks/${id}/edit` }, icon("edit"), "Edit")
      : h(
          "a.button.primary",
          { href: withQuery("/build", { from: id, revision: revision || null }) },
          icon("edit"),
          "Edit a copy",
        ),
    like,
    isPlayable && [
      h("a.button", { href: `/play?deck=${id}` }, icon("play"), "Play"),
      system.play && h("a.button", { href: `/playtest?deck=${id}` }, "Play-test"),
    ],
    button([icon("fork"), "Fork"], fork),
    !revision && button([icon("link"), "Share"], share),
    button([icon("download"), "Export"], () => showExport(deck)),
    h(
      "a.button",
      { href: withQuery(`/decks/${id}/print`, { revision: revision || null }) },
      icon("print"),
      "Print",
    ),
    button([icon("history"), "History"], history),
    isOwner && iconButton("trash", "Delete the deck", () => remove(deck)),
    !isOwner && deck.author && iconButton("flag", "Report the deck", () => showReport("deck", id)),
  );
}

/**
 * What is left to do with a deck whose game has been hidden.
 * @param {Deck} deck
 */
function keptActions(deck) {
  return h(
    "div.row.deck-actions",
    button([icon("download"), "Export"], () => showExport(deck, { storedAs: deck.id })),
    button([icon("print"), "Print"], () =>
      showPrinting(deck.name, "/decks/{id}/print.pdf", { path: { id: deck.id } }),
    ),
    iconButton("trash", "Delete the deck", () => remove(deck)),
  );
}

/** @param {Deck} deck */
async function remove(deck) {
  const { id } = deck;
  if (
    !(await confirmAction(
      "Delete this deck?",
      `“${deck.name}” and its history will be gone for good.`,
      "Delete",
    ))
  )
    return;
  await api.delete("/decks/{id}", { path: { id } });
  forgetDraft(id);
  toast("The deck is deleted.");
  await navigate("/decks?shelf=mine");
}
