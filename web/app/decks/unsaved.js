// Marks unsaved drafts on the pages that show saved decks.

import { h } from "../core/dom.js";
import { storedDraft, unsavedDrafts } from "../editor/stored.js";
import { notice } from "../ui/states.js";

/** @param {string} id */
export function unsavedBadge(id) {
  return storedDraft(id) && h("span.badge.warn", "Unsaved changes");
}

/** @param {string} id */
export function unsavedNotice(id) {
  const link = h("a", { href: `/decks/${id}/edit` }, "Continue editing");
  return storedDraft(id) && notice("warn", "You have unsaved changes to this deck on this device. ", link);
}

/** Links to every draft, including the new one and those of deleted decks. */
export function unsavedList() {
  const links = unsavedDrafts().map(({ saved, content }) =>
    h("a", { href: saved ? `/decks/${saved.id}/edit` : "/build" }, content.name || "Untitled deck"),
  );
  return links.length > 0 && notice("warn", h("div.row", "Not yet saved, on this device:", links));
}
