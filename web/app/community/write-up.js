import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { button } from "../ui/controls.js";
import { markdownViews } from "./markdown.js";

/**
 * A deck's description. A long one is folded, so that the cards stay in reach.
 * @param {Deck} deck
 * @param {System} system
 * @param {AbortSignal} signal
 */
export async function writeUp({ id, revision, description }, system, signal) {
  if (!description.trim()) return null;
  const { html } = await api.get("/decks/{id}/write-up", { path: { id }, query: { revision }, signal });
  const text = h("div.folded", await markdownViews([html], system));
  const unfold = () => {
    text.classList.remove("folded", "cut");
    more.remove();
  };
  const more = button("Read all of it", unfold, { class: "link", hidden: true });
  const observer = new ResizeObserver(() => {
    more.hidden = !text.classList.toggle("cut", text.scrollHeight > text.clientHeight);
  });
  observer.observe(text);
  signal.addEventListener("abort", () => observer.disconnect());
  // The focus may go to a link in the part that is folded away.
  text.addEventListener("scroll", unfold);
  return h("section.panel.stack.tight.write-up", { "aria-label": "Write-up" }, text, more);
}
