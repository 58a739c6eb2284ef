import { h } from "../core/dom.js";

/**
 * A titled box on a page of settings.
 * @param {string} title
 * @param {Child} action
 * @param {Child[]} content
 */
export function panel(title, action, ...content) {
  return h(
    "section.panel.stack",
    { "aria-label": title },
    h("header.row.spread", h("h2", title), action),
    content,
  );
}

/**
 * Things that the user has, each with a line about it and its actions.
 * @param {{ title: Child, about: Child, actions?: Child }[]} items
 * @param {string} none What to say if there are none.
 */
export function records(items, none) {
  const rows = items.map(({ title, about, actions }) =>
    h("li", h("div.grow", h("div.row", title), h("small", about)), h("div.row", actions)),
  );
  return items.length ? h("ul.plain.records", rows) : h("p.muted", none);
}
