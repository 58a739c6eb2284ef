// Arithmetic on lists of cards. No function changes the list that it is given.

const MOST_COPIES = 999;

/** @typedef {Omit<Entry, "count">} Place What tells entries apart. The default zone is left out. */

/** @param {Place} place */
export const keyOf = ({ card, zone, printing, category }) => [card, zone, printing, category].join("|");

/** @param {Entry[]} list */
export const sizeOf = (list) => list.reduce((sum, { count }) => sum + count, 0);

/** @param {Entry[]} list */
export const idsOf = (list) => list.map(({ card }) => card);

/**
 * @param {Entry[]} list
 * @param {Place} place
 */
export const countAt = (list, place) => sizeOf(list.filter((entry) => keyOf(entry) === keyOf(place)));

/**
 * @param {Entry[]} list
 * @param {Place} place
 * @param {number} count
 * @returns {Entry[]}
 */
export function withCount(list, place, count) {
  const { card, zone, printing, category } = place;
  const optional = { ...(zone && { zone }), ...(printing && { printing }), ...(category && { category }) };
  const entry = count > 0 ? [{ card, count: Math.min(count, MOST_COPIES), ...optional }] : [];
  const index = list.findIndex((other) => keyOf(other) === keyOf(place));
  const others = list.filter((other) => keyOf(other) !== keyOf(place));
  return others.toSpliced(index < 0 ? others.length : index, 0, ...entry);
}

/**
 * @param {Entry[]} list
 * @param {Entry[]} changes A negative count removes copies.
 */
export function plus(list, changes) {
  return changes.reduce((sum, entry) => withCount(sum, entry, countAt(sum, entry) + entry.count), list);
}

/** @param {Entry[]} list */
function tally(list) {
  /** @type {Map<string, Entry>} */
  const entries = new Map();
  for (const entry of list)
    entries.set(keyOf(entry), { ...entry, count: entry.count + (entries.get(keyOf(entry))?.count ?? 0) });
  return entries;
}

/**
 * The copies to add and to remove, to turn one list into another.
 * @param {Entry[]} from
 * @param {Entry[]} to
 */
export function difference(from, to) {
  const net = [...tally([...to, ...from.map((entry) => ({ ...entry, count: -entry.count }))]).values()];
  return {
    add: net.filter(({ count }) => count > 0),
    remove: net.filter(({ count }) => count < 0).map((entry) => ({ ...entry, count: -entry.count })),
  };
}

/**
 * Their list, with my count for each card that I changed since we both had `base`.
 * @param {Entry[]} base
 * @param {Entry[]} mine
 * @param {Entry[]} theirs
 */
export function merge(base, mine, theirs) {
  const { add, remove } = difference(base, mine);
  return [...add, ...remove].reduce((list, place) => withCount(list, place, countAt(mine, place)), theirs);
}

/**
 * The zones that a card may be in, its default first.
 * @param {Card | undefined} card
 * @param {System} system
 */
export function zonesOf(card, system) {
  return [(card && system.types[card.type]) ?? system.zones.slice(0, 1)].flat();
}

/**
 * The zone that an entry counts in.
 * @param {Entry} entry
 * @param {Card | undefined} card
 * @param {System} system
 */
export function zoneOf({ zone }, card, system) {
  const allowed = zonesOf(card, system);
  return zone && allowed.includes(zone) ? zone : allowed[0];
}
