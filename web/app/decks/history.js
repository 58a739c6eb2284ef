import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { ago, plural } from "../core/text.js";
import { button, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { pager } from "../ui/pager.js";
import { withAccount } from "../ui/sign-in.js";
import { deferred } from "../ui/states.js";
import { toast } from "../ui/toast.js";
import { changeList } from "./changes.js";
import { sizeOf } from "./list.js";
import { verdictBadge } from "./verdict.js";

/**
 * A deck's revisions, and what each changed.
 * @param {string} id
 * @param {boolean} isOwner
 * @returns {Promise<Deck | undefined>} The deck, if the user restored a revision.
 */
export function showHistory(id, isOwner) {
  /** @param {(restored?: Deck) => void} close */
  const content = (close) => deferred(() => timeline(id, isOwner ? close : null));
  return openDialog("History", content, { wide: true });
}

/**
 * @param {string} id
 * @param {((deck: Deck) => void) | null} onRestored
 */
async function timeline(id, onRestored) {
  /** @param {string} [cursor] */
  const load = (cursor) => api.get("/decks/{id}/revisions", { path: { id }, query: { cursor, limit: 30 } });
  const first = await load();
  const newest = first.items[0]?.revision;
  const [list, detail] = [h("div.revisions", { role: "group", "aria-label": "Revisions" }), h("div.stack")];

  /** @param {Deck} deck */
  const show = ({ revision, name }) => {
    for (const other of list.children)
      other.ariaPressed = String(other.getAttribute("data-key") === String(revision));
    const restore = async () => {
      const deck = await withAccount({}, () =>
        api.post("/decks/{id}/revisions/{revision}/restore", { path: { id, revision } }),
      );
      if (!deck) return;
      onRestored?.(deck);
      toast(`Revision ${revision} is restored, as revision ${deck.revision}.`);
    };
    const range = select(
      [
        ["made", "Changes made in this revision"],
        ["since", "Changes since, up to the newest"],
      ],
      null,
      () => changes.refresh(),
      { "aria-label": "Compare" },
    );
    const changes = deferred(async () => {
      const query = range.value === "made" ? { to: revision } : { from: revision };
      return changeList(await api.get("/decks/{id}/diff", { path: { id }, query }));
    });
    const isPast = revision !== newest;
    fill(
      detail,
      h(
        "div.row.spread",
        h("a", { href: `/decks/${id}?revision=${revision}` }, `See “${name}” at revision ${revision}`),
        isPast && onRestored && button(`Restore revision ${revision}`, restore, { class: "primary small" }),
      ),
      isPast && range,
      changes,
    );
  };
  /** @param {Deck} deck */
  const entry = (deck) =>
    button(
      [
        h("span.row.spread", h("b", `Revision ${deck.revision}`), verdictBadge(deck.verdict)),
        h("small", `${ago(deck.updated_at)} · ${plural(sizeOf(deck.cards), "card")}`),
      ],
      () => show(deck),
      { class: "quiet", "data-key": deck.revision, "aria-pressed": false },
    );
  const append = (/** @type {Deck[]} */ decks) => list.append(...decks.map(entry));
  append(first.items);
  if (first.items[0]) show(first.items[0]);
  return h("div.history", h("div", list, pager(first.next_cursor, load, append)), detail);
}
