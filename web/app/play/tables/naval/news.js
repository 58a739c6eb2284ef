/**
 * Battles, damage and the cards that caused them.
 * @param {Schema<"LogEntry">[]} entries
 * @param {import("./steps.js").Position} position
 */
export function news(entries, { card, who }) {
  /** @param {Schema<"LogEntry">} entry */
  const sentence = (entry) => {
    const event = /** @type {Schema<"NavalEvent">} */ (entry.event);
    switch (event.type) {
      case "battle":
        return `${card(event.attacker).name} attacks ${card(event.defender).name}: deals ${event.dealt}, takes ${event.taken}.`;
      case "destroyed":
        return `${card(event.card).name} is destroyed.`;
      case "port_damaged":
        return `${card(event.source).name} deals ${event.amount} to ${who(event.seat)}'s port.`;
      case "action_played":
        return `${who(event.seat)} plays ${card(event.card).name}.`;
      case "environment_played":
        return `Environment: ${card(event.card).name}. ${card(event.card).text}`;
      case "unit_changed":
      case "port_repaired":
      case "returned":
      case "discarded":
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
