// An invented game with a leader, an influence budget and a long `one_of`.

import { call } from "./harness.js";

const CARDS = `name,type,guild,influence,allowance,cost
Mira the Smith,leader,forge,,4,
Odo the Seer,leader,tower,,6,
Anvil,unit,forge,1,,1
Iron Ward,unit,forge,2,,2
Iron Warden,unit,forge,2,,3
Scroll,unit,tower,1,,1
Owl,unit,tower,3,,2
Forge Oath,oath,forge,,,0
Tower Oath,oath,tower,,,0
`;

export const ANCHORS = { leader: "zone:leader" };
export const RULES = [
  { kind: "count", code: "leader", of: "zone:leader", min: 1, max: 1 },
  {
    kind: "count",
    code: "deck_size",
    of: "zone:main",
    one_of: Array.from({ length: 40 }, (_, step) => 4 + 2 * step),
  },
  { kind: "forbid", code: "oath", of: "type:oath -guild:$leader" },
  {
    kind: "sum",
    code: "influence",
    of: "zone:main -guild:$leader",
    attribute: "influence",
    max: { of: "zone:leader", attribute: "allowance" },
  },
];

/** Publishes the game and its cards, and no format. */
export async function publishGuilds(user, id) {
  const body = {
    name: "Guilds",
    visibility: "public",
    zones: ["main", "leader"],
    types: { unit: "main", oath: "main", leader: ["leader", "main"] },
    attributes: { guild: "text", influence: "integer", allowance: "integer", cost: "integer" },
  };
  await call("PUT", `/systems/${id}`, { user, body });
  await call("PUT", `/systems/${id}/sets/core`, { user, body: CARDS });
}

export function publishFormat(user, id, details = {}) {
  const body = {
    system: id,
    name: "Standard",
    visibility: "public",
    anchors: ANCHORS,
    rules: RULES,
    ...details,
  };
  return call("PUT", `/formats/${id}`, { user, body });
}
