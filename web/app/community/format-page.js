// What is played in one format.

import { api, withQuery } from "../core/api.js";
import { getFormat, getSystem } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { navigate, setTitle, setUrl } from "../core/router.js";
import { caption, plural } from "../core/text.js";
import { formatSelect } from "../decks/format-select.js";
import { deckTiles } from "../decks/tiles.js";
import { select } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { panel } from "../ui/records.js";
import { deferred, emptyState } from "../ui/states.js";
import { cardBars } from "./usage.js";

const CHARTED = 25;

/** @param {Visit} visit */
export default async function formatPage({ params: { id = "" }, query, signal }) {
  let type = query.get("type") ?? "";
  const load = () =>
    api.get("/formats/{id}/usage", { path: { id }, query: { type, limit: CHARTED }, signal });
  const [format, formats, first] = await Promise.all([getFormat(id), formatSelect(id), load()]);
  const system = await getSystem(format.system);
  setTitle(`Most played in ${format.name}`);
  formats.addEventListener("change", () => navigate(`/formats/${formats.value}`));

  /** @param {object} filter */
  const decksUrl = (filter) => withQuery("/decks", { format: id, legal: true, sort: "likes", ...filter });
  const build = h(
    "a.button.primary",
    { href: withQuery("/build", { format: id }) },
    icon("plus"),
    "Build a deck",
  );
  let usage = Promise.resolve(first);
  const cards = deferred(async () => {
    const { cards, of } = await usage;
    return cards.length ? cardBars("Most played cards", cards, of) : h("p.muted", "No deck plays one yet.");
  });
  /** @param {string} chosen */
  const chooseType = (chosen) => {
    type = chosen;
    setUrl(withQuery(location.pathname, { type }));
    usage = load();
    cards.refresh();
  };
  /** @type {[string, string][]} */
  const types = Object.keys(system.types).map((name) => [name, caption(name)]);
  const typeChoice = select([["", "Every type"], ...types], type, chooseType, { "aria-label": "Card type" });
  const leaders = await cardBars("Most played leaders", first.leaders, first.of, (leader) =>
    decksUrl({ leader }),
  );
  const liked = async () => {
    const page = await api.get("/decks", {
      query: { format: id, legal: true, sort: "likes", limit: 8 },
      signal,
    });
    return deckTiles(page.items);
  };
  return h(
    "div.page",
    h(
      "header.page-head",
      h(
        "div.stack.tight",
        h("p.eyebrow", system.name),
        h("h1", `Most played in ${format.name}`),
        h(
          "p.prose.muted",
          `Counted over ${plural(first.of, "legal public deck")}. An author's copies of one list count once.`,
        ),
      ),
      h("div.row", formats, build),
    ),
    first.of === 0
      ? emptyState("No legal public decks yet", "Make one of yours public, and it is counted here.")
      : [
          h(
            "div.columns",
            { style: { "--column": "24rem" } },
            panel("Cards", typeChoice, cards),
            first.leaders.length > 0 && panel("Leaders", null, leaders),
          ),
          h(
            "section.stack",
            h(
              "header.row.spread",
              h("h2", "Most liked decks"),
              h("a", { href: decksUrl({}) }, "All legal decks"),
            ),
            deferred(liked),
          ),
        ],
  );
}
