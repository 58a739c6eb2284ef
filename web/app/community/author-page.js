// One user's public decks and games.

import { api, withQuery } from "../core/api.js";
import { listFormats, listSystems } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { setTitle, setUrl } from "../core/router.js";
import { username } from "../core/session.js";
import { plural } from "../core/text.js";
import { SORTS, deckResults, sortNamed } from "../decks/results.js";
import { select } from "../ui/controls.js";
import { deferred, emptyState } from "../ui/states.js";

/** @param {Visit} visit */
export default async function authorPage({ params: { name = "" }, query, signal }) {
  const [author, formats, systems] = await Promise.all([
    api.get("/users/{username}", { path: { username: name }, signal }),
    listFormats(),
    listSystems(),
  ]);
  setTitle(author.username);
  const isOwn = author.username === username();
  const search = { format: query.get("format") ?? "", sort: sortNamed(query.get("sort")) ?? "likes" };
  const advice = isOwn && "Choose Share on a deck of yours to make it public.";
  const results = deferred(
    async () =>
      (await deckResults({ author: author.username, ...search }, signal)) ??
      emptyState("No public decks", advice),
  );
  /** @param {Partial<typeof search>} changes */
  const change = (changes) => {
    setUrl(withQuery(location.pathname, Object.assign(search, changes)));
    results.refresh();
  };
  /** @type {[string, string][]} */
  const played = author.formats.map(({ format: id, decks }) => {
    const format = formats.find((format) => format.id === id);
    const system = systems.find((system) => system.id === format?.system);
    return [id, `${format && system ? `${system.name}: ${format.name}` : id} (${decks})`];
  });
  const games = systems
    .filter(({ owner, visibility }) => owner === author.username && visibility === "public")
    .map(({ id, name }) => h("a.badge.info", { href: withQuery("/cards", { system: id }) }, name));
  return h(
    "div.page",
    h(
      "header.page-head",
      h(
        "div.stack.tight",
        h("p.eyebrow", "Author"),
        h("h1", author.username),
        h("p.muted", `${plural(author.decks, "public deck")} · ${plural(author.likes, "like")}`),
        games.length > 0 && h("p.row.muted", "Publishes", games),
      ),
      h(
        "div.row",
        isOwn && h("a.button", { href: "/decks?shelf=mine" }, "All my decks"),
        select([["", "Any format"], ...played], search.format, (format) => change({ format }), {
          "aria-label": "Format",
        }),
        select(SORTS, search.sort, (sort) => change({ sort: sortNamed(sort) }), { "aria-label": "Sort" }),
      ),
    ),
    results,
  );
}
