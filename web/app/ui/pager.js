import { fill, h } from "../core/dom.js";
import { savePosition, takeSavedPageCount } from "../core/scroll-position.js";
import { button } from "./controls.js";

/**
 * The "Show more" button of a paged list.
 * @template Item
 * @param {string | null} cursor The first page's `next_cursor`.
 * @param {(cursor: string) => Promise<{ items: Item[], next_cursor: string | null }>} load
 * @param {(items: Item[]) => unknown} append
 * @param {{ restoresPages?: boolean }} [options] For a page's main list: Back loads as many pages as were shown.
 */
export function pager(cursor, load, append, { restoresPages = false } = {}) {
  const place = h("div.pager");
  let pages = 1;
  const more = async () => {
    if (!cursor) return;
    const page = await load(cursor);
    cursor = page.next_cursor;
    await append(page.items);
    pages++;
    if (restoresPages && place.isConnected) savePosition({ pages });
    if (!cursor) fill(place);
  };
  /** @param {number} wanted */
  const resume = async (wanted) => {
    savePosition({ pages: wanted });
    try {
      while (cursor && pages < wanted) await more();
    } finally {
      if (cursor) fill(place, button("Show more", more));
    }
  };
  if (restoresPages) resume(takeSavedPageCount());
  else if (cursor) fill(place, button("Show more", more));
  return place;
}
