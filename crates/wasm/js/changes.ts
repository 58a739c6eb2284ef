// Keeps a bulk download up to date by the system's feed of changes.

import { QuarterdeckError } from "./error.js";
import type { Bulk, Changes, Get } from "./types.js";

/** The download with the pages of one answer applied. `legal_in` is left as it is, since it is worked out anew. */
export function withChanges(bulk: Bulk, pages: Changes[]): Bulk {
  if (pages.at(-1)?.next_cursor) throw outOfStep("The last page of these changes is missing.");
  const cards = new Map(bulk.items.map((card) => [card.id, card]));
  let copy = bulk;
  for (const { version, date, system, sets, formats, items } of pages) {
    if (system && system.id !== bulk.system.id) throw outOfStep(`These are changes of ${system.id}.`);
    copy = {
      ...copy,
      version,
      date,
      system: system ?? copy.system,
      sets: sets ?? copy.sets,
      formats: formats ?? copy.formats,
    };
    for (const card of items) cards.set(card.id, card);
  }
  const changed = { ...copy, items: [...cards.values()], total: cards.size };
  if (!fillsItsSets(changed)) throw outOfStep("The cards no longer match their sets.");
  return changed;
}

/** False once an admin has hidden a set or shown it again, since that changes no card. */
function fillsItsSets({ sets, items }: Bulk): boolean {
  const missing = new Map(sets.map((set) => [set.id, set.card_count]));
  for (const { printings } of items)
    for (const set of new Set(printings.map(({ set }) => set))) missing.set(set, (missing.get(set) ?? 0) - 1);
  return [...missing.values()].every((count) => count === 0);
}

function outOfStep(cause: string): QuarterdeckError {
  return new QuarterdeckError({ code: "out_of_step", detail: `${cause} Load the bulk download again.` });
}

/** The server's newest copy: by its changes if they will do, or else whole. It is `bulk` itself if none came. */
export async function fetchNewest(bulk: Bulk, get: Get): Promise<Bulk> {
  const system = `/systems/${encodeURIComponent(bulk.system.id)}`;
  try {
    const pages: Changes[] = [];
    const query = new URLSearchParams({ since: String(bulk.version), date: bulk.date, limit: "500" });
    for (;;) {
      const page = await read<Changes>(await get(`${system}/changes?${query}`));
      if (page.version === bulk.version && page.date === bulk.date) return bulk;
      pages.push(page);
      if (!page.next_cursor) return withChanges(bulk, pages);
      query.set("cursor", page.next_cursor);
    }
  } catch (error) {
    const isLost =
      error instanceof QuarterdeckError && ["unknown_version", "out_of_step"].includes(error.code);
    if (!isLost) throw error;
    return read(await get(`${system}/bulk`));
  }
}

async function read<Body>(response: Response): Promise<Body> {
  const body = await response.json();
  if (!response.ok) throw new QuarterdeckError(body);
  return body;
}
