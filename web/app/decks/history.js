import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { ago, plural } from "../core/text.js";
import { button, select } from "../ui/controls.js";
import { confirmAction, openDialog } from "../ui/dialog.js";
import { pager } from "../ui/pager.js";
import { withAccount } from "../ui/sign-in.js";
import { deferred } from "../ui/states.js";
import { toast } from "../ui/toast.js";
import { changeList, detailChanges } from "./changes.js";
import { sizeOf } from "./list.js";
import { verdictBadge } from "./verdict.js";

/**
 * A deck's revisions, and what each changed.
 * @param {string} id
 * @param {{ isOwner: boolean, hasUnsaved?: boolean }} options `hasUnsaved` if restoring would replace a draft.
 * @returns {Promise<Deck | undefined>} The deck, if the user restored a revision.
 */
export function showHistory(id, { isOwner, hasUnsaved = false }) {
  /** @param {(restored?: Deck) => void} close */
  const content = (close) => deferred(() => timeline(id, isOwner ? close : null, hasUnsaved));
  return openDialog("History", content, { wide: true });
}

/**
 * @param {string} id
 * @param {((deck: Deck) => void) | null} onRestored
 * @param {boolean} hasUnsaved
 */
async function timeline(id, onRestored, hasUnsaved) {
  /** @param {string} [cursor] */
  const load = (cursor) => api.get("/decks/{id}/revisions", { path: { id }, query: { cursor, limit: 30 } });
  const first = await load();
  const newest = first.items[0]?.revision;
  const list = h("div.revisions", { role: "group", "aria-label": "Revisions" });
  const detail = h("div.stack");
  /** @type {number[]} */
  const listed = [];

  /** @param {Deck} deck */
  const show = ({ revision, name }) => {
    for (const other of list.children)
      other.ariaPressed = String(other.getAttribute("data-key") === String(revision));
    const restore = async () => {
      const consequence = `Your unsaved changes will give way to revision ${revision}. To keep them in the history, save first.`;
      if (hasUnsaved && !(await confirmAction("Discard your changes?", consequence, "Discard and restore")))
        return;
      const deck = await withAccount({}, () =>
        api.post("/decks/{id}/revisions/{revision}/restore", { path: { id, revision } }),
      );
      if (!deck) return;
      onRestored?.(deck);
      toast(`Revision ${revision} is restored, as revision ${deck.revision}.`);
    };
    const others = listed.filter((other) => other !== revision);
    const range = select(
      [
        ["", "Changes made in this revision"],
        ...others.map(
          (other) =>
            /** @type {[string, string]} */ ([
              String(other),
              other < revision ? `Changes since revision ${other}` : `Changes from here to revision ${other}`,
            ]),
        ),
      ],
      null,
      () => changes.refresh(),
      { "aria-label": "Compare" },
    );
    const changes = deferred(() => {
      const other = Number(range.value);
      return other
        ? comparison(id, Math.min(other, revision), Math.max(other, revision))
        : comparison(id, undefined, revision);
    });
    const isPast = revision !== newest;
    fill(
      detail,
      h(
        "div.row.spread",
        h("a", { href: `/decks/${id}?revision=${revision}` }, `See “${name}” at revision ${revision}`),
        isPast && onRestored && button(`Restore revision ${revision}`, restore, { class: "primary small" }),
      ),
      others.length > 0 && range,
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
  /** @param {Deck[]} decks */
  const append = (decks) => {
    listed.push(...decks.map(({ revision }) => revision));
    list.append(...decks.map(entry));
  };
  append(first.items);
  if (first.items[0]) show(first.items[0]);
  return h("div.history", h("div", list, pager(first.next_cursor, load, append)), detail);
}

/**
 * @param {string} id
 * @param {number | undefined} from By default, the revision before.
 * @param {number} to
 */
async function comparison(id, from, to) {
  const diff = await api.get("/decks/{id}/diff", { path: { id }, query: { from, to } });
  const read = (/** @type {number} */ revision) =>
    api.get("/decks/{id}/revisions/{revision}", { path: { id, revision } });
  const ends = diff.from && (await Promise.all([read(diff.from.revision), read(to)]));
  return [await changeList(diff), ends && (await detailChanges(...ends))];
}
