// What the lobby says of a game that is played at an open table.

/** @type {import("../table/contract.js").Offer} */
export const OPEN_TABLE = {
  pitch: "At an open table: it shuffles and keeps the secrets, and you apply the rules.",
  options: () => [
    {
      name: "decks",
      label: "Who brings a deck",
      choices: [
        [undefined, "Every player"],
        [1, "Only I: all play with mine"],
      ],
    },
  ],
  bringsDeck: (seat, { decks }) => decks === undefined || seat < decks,
};
