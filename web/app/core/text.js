/**
 * `support_craft` as `Support craft`.
 * @param {string} name
 */
export function caption(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export function plural(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/**
 * A comma-separated list's items.
 * @param {string} text
 */
export function itemsOf(text) {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

/** @param {number} share From 0 to 1. */
export function percent(share) {
  return `${Math.round(share * 100)}%`;
}

/** @param {string} time In RFC 3339. */
export function day(time) {
  return new Date(time).toLocaleDateString("en-GB", { dateStyle: "medium" });
}

/** @param {string} date As `2027-03-01`, which is the same day in every time zone. */
export function calendarDay(date) {
  return new Date(date).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" });
}

/**
 * "released 1 Mar 2026", "due 1 Mar 2027", or nothing for a set with no date.
 * @param {Pick<Schema<"CardSet">, "released_on">} set
 */
export function releaseWords({ released_on }) {
  if (!released_on) return "";
  return `${Date.parse(released_on) > Date.now() ? "due" : "released"} ${calendarDay(released_on)}`;
}

/**
 * "5 minutes ago", or the date once a day has passed.
 * @param {string} time In RFC 3339.
 */
export function ago(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${plural(minutes, "minute")} ago`;
  return minutes < 24 * 60 ? `${plural(Math.floor(minutes / 60), "hour")} ago` : day(time);
}
