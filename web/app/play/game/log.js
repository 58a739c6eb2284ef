import { fill, h } from "../../core/dom.js";
import { openDialog } from "../../ui/dialog.js";

/** Events that start a new stretch of a game, in any system. */
const CHAPTER = /^(turn|round|battle)_(began|started)$/;

/** The log, which stays at its end unless the reader has scrolled back. */
export function gameLog() {
  const list = h("ol.plain");
  const element = h("div.game-log", { role: "log", "aria-label": "Log", tabindex: 0 }, list);
  /** @type {Schema<"LogEntry">[]} */
  let shown = [];
  let isAtEnd = true;
  let lastTop = 0;
  const toEnd = () => isAtEnd && element.scrollTo(0, element.scrollHeight);
  element.addEventListener("scroll", () => {
    const { scrollHeight, scrollTop, clientHeight } = element;
    // A change of width scrolls it too, but only a reader scrolls it back.
    isAtEnd = scrollHeight - scrollTop - clientHeight < 40 || (isAtEnd && scrollTop >= lastTop);
    lastTop = scrollTop;
  });
  new ResizeObserver(toEnd).observe(element);

  /** @param {Schema<"LogEntry">} entry */
  const line = ({ text, event }) =>
    h("li", { class: CHAPTER.test(event.type) ? "chapter" : event.type === "said" && "said" }, text);
  /** @param {Schema<"LogEntry">[]} entries */
  const show = (entries) => {
    // Only what is new is added, since a screen reader reads out every addition.
    if (entries[shown.length - 1] === shown.at(-1)) list.append(...entries.slice(shown.length).map(line));
    else fill(list, entries.map(line));
    shown = entries;
    toEnd();
  };
  /** For a screen that has no room for it beside the table. */
  const open = async () => {
    const place = element.parentElement;
    await openDialog("Log", () => element);
    place?.append(element);
  };
  return { element, show, open };
}
