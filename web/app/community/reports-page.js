// The admins' list of reports.

import { cardUrl } from "../cards/facts.js";
import { api, getAll } from "../core/api.js";
import { h } from "../core/dom.js";
import { setTitle } from "../core/router.js";
import { username } from "../core/session.js";
import { ago, caption } from "../core/text.js";
import { button, segments } from "../ui/controls.js";
import { confirmAction } from "../ui/dialog.js";
import { pager } from "../ui/pager.js";
import { signInWall } from "../ui/sign-in.js";
import { deferred, emptyState } from "../ui/states.js";
import { toast } from "../ui/toast.js";

/** @typedef {Schema<"Report">} Report */

/** @type {[Schema<"ReportStatus">, string][]} */
const STATUSES = [
  ["open", "Open"],
  ["dismissed", "Dismissed"],
  ["taken_down", "Taken down"],
];

/** @param {Visit} visit */
export default async function reportsPage({ signal }) {
  setTitle("Reports");
  if (!username()) return signInWall("Only admins read reports.", signal);
  if (!(await api.get("/me", { signal })).is_admin)
    return emptyState(
      "For admins only",
      "An operator makes a user an admin with “quarterdeck admin promote”.",
    );
  /** @type {Schema<"ReportStatus">} */
  let status = "open";
  const results = deferred(async () => {
    /** @param {string} [cursor] */
    const load = (cursor) => api.get("/reports", { query: { status, cursor }, signal });
    const { items, next_cursor } = await load();
    if (!items.length) return emptyState("No reports here");
    const list = h("div.stack");
    /** @type {Map<string, HTMLElement>} The reasons given for each subject. */
    const reasons = new Map();
    /** @param {Report[]} reports */
    const append = (reports) => {
      for (const report of reports) {
        const key = `${report.kind} ${report.subject}`;
        const given = reasons.get(key) ?? h("ul.plain.stack.tight");
        if (!reasons.has(key)) list.append(subjectPanel(report, given, () => results.refresh()));
        reasons.set(key, given);
        const source = `${report.reporter ?? "A visitor"}, ${ago(report.created_at)}`;
        given.append(h("li", h("small", source), h("p.prose", report.reason)));
      }
    };
    append(items);
    return [list, pager(next_cursor, load, append)];
  });
  const choice = segments("Status", STATUSES, status, (chosen) => {
    status = chosen;
    results.refresh();
  });
  return h("div.page.narrow", h("header.page-head", h("h1", "Reports"), choice), results);
}

/**
 * @param {Report} report The newest on its subject.
 * @param {Child} reasons
 * @param {() => unknown} onResolved
 */
function subjectPanel(report, reasons, onResolved) {
  const { id, kind, subject, deck, title, excerpt, author, status } = report;
  /** @param {Schema<"ReportResolution">["status"]} status */
  const resolve = async (status) => {
    await api.patch("/reports/{id}", { path: { id }, body: { status } });
    toast(status === "dismissed" ? "Dismissed." : "Taken down.");
    await onResolved();
  };
  const takeDown = async () =>
    (await confirmAction(`Take this ${kind} down?`, await consequenceOf(report), "Take it down")) &&
    resolve("taken_down");
  const href = kind === "card" ? cardUrl(subject) : `/decks/${deck ?? subject}`;
  return h(
    "article.panel.stack",
    { "aria-label": `${caption(kind)}: ${title || excerpt.slice(0, 60)}` },
    h(
      "header",
      h(
        "p.eyebrow",
        caption(kind),
        author ? [" by ", h("a", { href: `/users/${author}` }, author)] : ", built in",
      ),
      h("h2", kind === "comment" && "On ", h("a", { href }, title || "this deck")),
    ),
    excerpt && h("blockquote.prose.excerpt", { tabindex: 0 }, excerpt),
    reasons,
    status !== "taken_down" &&
      h(
        "div.row.end",
        status === "open" && button("Dismiss", () => resolve("dismissed")),
        author && button("Take down", takeDown, { class: "danger" }),
      ),
  );
}

/** @param {Report} report */
async function consequenceOf({ kind, subject }) {
  if (kind === "comment") return "The comment is deleted for good.";
  if (kind === "deck") return "The deck becomes private, and stays so until “quarterdeck admin lift”.";
  const [card] = (await api.post("/cards/lookup", { body: { ids: [subject] } })).items;
  const sets = card ? await getAll("/systems/{id}/sets", { path: { id: card.system } }) : [];
  const names = sets
    .filter(({ id }) => card?.printings.some(({ set }) => set === id))
    .map(({ name }) => name);
  return `Every set that holds the card${names.length ? ` (${names.join(", ")})` : ""} becomes private, with its other cards and the decks that hold them, until “quarterdeck admin lift”.`;
}
