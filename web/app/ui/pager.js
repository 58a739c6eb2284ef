import { fill, h } from "../core/dom.js";
import { button } from "./controls.js";

/**
 * The "Show more" button of a paged list.
 * @template Item
 * @param {string | null} cursor The first page's `next_cursor`.
 * @param {(cursor: string) => Promise<{ items: Item[], next_cursor: string | null }>} load
 * @param {(items: Item[]) => void} append
 */
export function pager(cursor, load, append) {
  const place = h("div.pager");
  const more = async () => {
    if (!cursor) return;
    const page = await load(cursor);
    cursor = page.next_cursor;
    append(page.items);
    if (!cursor) fill(place);
  };
  if (cursor) fill(place, button("Show more", more));
  return place;
}
