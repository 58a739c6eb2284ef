// A deck's comments, with the form for a new one.

import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { username } from "../core/session.js";
import { ago, plural } from "../core/text.js";
import { guardUnsaved } from "../core/unsaved.js";
import { button, field, form, iconButton } from "../ui/controls.js";
import { confirmAction } from "../ui/dialog.js";
import { pager } from "../ui/pager.js";
import { signIn, withAccount } from "../ui/sign-in.js";
import { MARKDOWN_HINT, markdownViews } from "./markdown.js";
import { showReport } from "./report.js";

/**
 * @param {Deck} deck
 * @param {System} system
 * @param {AbortSignal} signal
 */
export async function commentSection(deck, system, signal) {
  const path = { id: deck.id };
  const isOwner = deck.author !== null && deck.author === username();
  /** @param {string} [cursor] */
  const load = (cursor) => api.get("/decks/{id}/comments", { path, query: { cursor }, signal });
  const first = await load();
  let total = first.total ?? 0;
  let isClosed = deck.comments_closed;
  const head = h("header.row.spread");
  const list = h("ol.plain.comments");
  // They stay last while earlier pages are loaded above them.
  const posted = h("ol.plain.comments");
  const postedIds = new Set();
  const foot = h("div");
  const composer = commentForm(deck, signal, async (comment) => {
    postedIds.add(comment.id);
    posted.append(...(await items([comment])));
    total++;
    show();
  });

  /** @param {Schema<"Comment">[]} comments */
  async function items(comments) {
    const views = await markdownViews(
      comments.map(({ html }) => html),
      system,
    );
    return comments.map(({ id, author, created_at }, index) => {
      const remove = async () => {
        if (!(await confirmAction("Delete this comment?", "It will be gone for good.", "Delete"))) return;
        await api.delete("/decks/{id}/comments/{comment}", { path: { ...path, comment: id } });
        item.remove();
        total--;
        show();
      };
      const small = { class: "quiet small square" };
      const isOwn = author === username();
      const item = h(
        "li",
        h(
          "header",
          h("a.truncate", { href: `/users/${author}` }, author),
          author === deck.author && h("span.badge.info", "Author"),
          h("small.grow", ago(created_at)),
          !isOwn && iconButton("flag", `Report ${author}'s comment`, () => showReport("comment", id), small),
          (isOwn || isOwner) && iconButton("trash", `Delete ${author}'s comment`, remove, small),
        ),
        views[index],
      );
      return item;
    });
  }

  async function toggle() {
    await api.patch("/decks/{id}/comments", { path, body: { closed: !isClosed } });
    isClosed = !isClosed;
    show();
  }

  function show() {
    const props = { class: "small", "data-key": "comments" };
    fill(
      head,
      h("h2", total ? plural(total, "comment") : "No comments yet"),
      isOwner && button(isClosed ? "Turn comments on" : "Turn comments off", toggle, props),
    );
    const refusal =
      deck.visibility === "private"
        ? "A private deck takes no comments."
        : isClosed && "Comments are turned off.";
    if (refusal) fill(foot, h("p.muted", refusal));
    else if (!composer.isConnected) fill(foot, composer);
  }

  /** @param {Schema<"Comment">[]} comments */
  const append = async (comments) =>
    list.append(...(await items(comments.filter(({ id }) => !postedIds.has(id)))));
  await append(first.items);
  show();
  return h(
    "section.panel.stack",
    { "aria-label": "Comments" },
    head,
    h("div", list, pager(first.next_cursor, load, append), posted),
    foot,
  );
}

/**
 * @param {Deck} deck
 * @param {AbortSignal} signal
 * @param {(comment: Schema<"Comment">) => Promise<void>} onPosted
 */
function commentForm({ id }, signal, onPosted) {
  if (!username()) return button("Sign in to comment", () => signIn());
  const text = h("textarea", { name: "/text", rows: 3, maxlength: 4000, required: true });
  guardUnsaved(() => text.value.trim() !== "", signal);
  const post = async () => {
    const request = { path: { id }, body: { text: text.value } };
    const comment = await withAccount({}, () => api.post("/decks/{id}/comments", request));
    if (!comment) return;
    text.value = "";
    await onPosted(comment);
  };
  return form(post, field("Your comment", text, MARKDOWN_HINT), h("div", h("button.primary", "Post")));
}
