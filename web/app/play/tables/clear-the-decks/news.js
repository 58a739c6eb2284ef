import { plural } from "../../../core/text.js";

/**
 * What was destroyed, and what the enemy did.
 * @param {Schema<"LogEntry">[]} entries
 * @param {import("./steps.js").Position} position
 */
export function news(entries, { card, who, side }) {
  /** @param {{ seat: number, size: unknown }} cannon */
  const name = ({ seat, size }) => (seat === side ? `${size} pounder` : `${who(seat)}'s ${size} pounder`);
  /** @param {Schema<"LogEntry">} entry */
  const sentence = (entry) => {
    const event = /** @type {Schema<"ClearTheDecksEvent">} */ (entry.event);
    switch (event.type) {
      case "destroyed":
        return `${card(event.card).name} destroyed.`;
      case "cannon_struck":
        return `${name(event)}: +${event.token === "damage" ? `${event.count} damage` : plural(event.count, "boarder")}.`;
      case "cannon_lost":
        return `${name(event)} lost.`;
      case "captured":
      case "hindered":
      case "gave":
      case "declined":
      case "rolled":
        return entry.text;
      default:
        return null;
    }
  };
  return entries.flatMap((entry) => {
    const content = sentence(entry);
    return content ? { version: entry.version, content } : [];
  });
}
