// What the latest moves caused, in a few lines. It stands in for the log on a narrow screen.

import { fill, h } from "../../core/dom.js";
import { button } from "../../ui/controls.js";

/** @import { NewsItem } from "./contract.js" */

/** More items than this never fit. */
const MOST_ITEMS = 12;

/** @param {() => unknown} openLog */
export function newsStrip(openLog) {
  const text = h("p");
  const logButton = button("Log", openLog, { class: "small quiet" });
  const element = h("section.news", { "aria-label": "Latest events" }, text, logButton);
  let draw = () => {};
  new ResizeObserver(() => draw()).observe(element);

  /**
   * Shows as many items as fit. What the user's own move caused is dropped last, since a bot answers at once.
   * @param {NewsItem[]} items Oldest first.
   * @param {number | null} ownVersion The version that the user's latest move made.
   * @param {string} placeholder Shown until there is an item.
   */
  function show(items, ownVersion, placeholder) {
    const isNew = (/** @type {NewsItem} */ item) => ownVersion !== null && item.version >= ownVersion;
    const own = items.filter((item) => item.version === ownVersion);
    const others = items.filter((item) => item.version !== ownVersion).slice(-MOST_ITEMS);
    draw = () => {
      const spans = new Map(
        items
          .filter((item) => own.includes(item) || others.includes(item))
          .map((item) => [item, h("span", { class: isNew(item) && "new" }, item.content, " ")]),
      );
      fill(text, spans.size ? [...spans.values()] : placeholder);
      for (const item of [...others, ...own]) {
        if (spans.size === 1 || text.scrollHeight <= text.clientHeight) break;
        spans.get(item)?.remove();
        spans.delete(item);
      }
      const unseen = items.filter((item) => isNew(item) && !spans.has(item)).length;
      fill(logButton, "Log", unseen > 0 && h("small", `+${unseen}`));
    };
    draw();
  }
  return { element, show };
}
