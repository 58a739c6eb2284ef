// Shows the HTML that the server makes of users' Markdown.

import { cardUrl, showCard } from "../cards/facts.js";
import { previewOnHover } from "../cards/hover.js";
import { lookUpCards } from "../core/catalogue.js";
import { h } from "../core/dom.js";

export const MARKDOWN_HINT = "Markdown works, and [[Card name]] links to a card.";

const ELEMENTS = new Set(
  "blockquote br code del em hr li ol p pre strong table tbody td th thead tr ul".split(" "),
);
const CARD_PATH = /^\/cards\/([^/?#]+)$/;

/** @param {Element} link */
const cardIdOf = (link) => CARD_PATH.exec(link.getAttribute("href") ?? "")?.[1];

/**
 * The server has sanitised the HTML. It is still copied element by element, so that only these can reach the page.
 * @param {string[]} texts HTML.
 * @param {System} system
 */
export async function markdownViews(texts, system) {
  const bodies = texts.map((html) => new DOMParser().parseFromString(html, "text/html").body);
  const links = bodies.flatMap((body) => [...body.querySelectorAll("a")]);
  const ids = links.flatMap((link) => cardIdOf(link) ?? []).filter((id) => id.startsWith(`${system.id}.`));
  const cards = await lookUpCards(ids);

  /**
   * @param {Node} node
   * @returns {Child}
   */
  function copy(node) {
    if (!(node instanceof Element)) return node.textContent;
    const name = node.localName;
    const children = [...node.childNodes].map(copy);
    if (name === "a") return link(node, children);
    // The page's own headings take the first two levels.
    if (/^h[1-6]$/.test(name)) return h(`h${Math.min(Number(name[1]) + 2, 6)}`, children);
    if (!ELEMENTS.has(name)) return children;
    const style = { "text-align": node.getAttribute("align") ?? "" };
    const element = h(name, { start: node.getAttribute("start"), style }, children);
    return name === "table" ? h("div.scrolls", element) : element;
  }

  /**
   * @param {Element} node
   * @param {Child} children
   */
  function link(node, children) {
    const card = cards.get(cardIdOf(node) ?? "");
    if (card) return cardLink(card, system, children);
    const href = node.getAttribute("href") ?? "";
    if (!/^(\/\w|https?:|mailto:)/.test(href)) return children;
    const outside = href.startsWith("/")
      ? {}
      : { target: "_blank", rel: "nofollow ugc noreferrer", title: href };
    return h("a", { href, ...outside }, children);
  }

  return bodies.map((body) => h("div.markdown", [...body.childNodes].map(copy)));
}

/**
 * Pointing at it shows the picture, and pressing it the card in full, without leaving the page.
 * @param {Card} card
 * @param {System} system
 * @param {Child} label
 */
function cardLink(card, system, label) {
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // A dialog that holds the link would close, as it does for links that lead away.
    event.stopPropagation();
    showCard(card, system);
  };
  const link = h("a.card-link", { href: cardUrl(card.id), onclick }, label);
  previewOnHover(link, card);
  return link;
}
