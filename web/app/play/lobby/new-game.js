// The form that opens a table.

import { cardsOfSystem } from "../../core/catalogue.js";
import { fill, h } from "../../core/dom.js";
import { navigate } from "../../core/router.js";
import { onUserChange } from "../../core/session.js";
import { field, form, select } from "../../ui/controls.js";
import { withAccount } from "../../ui/sign-in.js";
import { notice } from "../../ui/states.js";
import { deckOffers, openTableFormats, opposingDeck, playableFormats } from "../decks.js";
import { CLOCKS } from "../seats.js";
import { openTable } from "./opening.js";
import { optionField, optionValues } from "./options.js";
import { seatFields } from "./seat-fields.js";
import { systemChoice } from "./system-choice.js";

/** @import { Offering } from "../lobby.js" */
/** @import { DeckOffer } from "../decks.js" */
/** @typedef {{ formats: Format[], format?: Format, offers: DeckOffer[], cards: Card[] }} Choices */

const OPEN_TABLE_SEATS = { min_seats: 1, max_seats: 6 };

/** @type {[Schema<"Visibility">, string][]} */
const AUDIENCES = [
  ["private", "Only the players"],
  ["unlisted", "Anyone with the link"],
  ["public", "Anyone: list it in the lobby"],
];

/**
 * @param {Offering[]} offerings
 * @param {{ system: string | null, deck: Deck | null }} preset What to start from.
 * @param {AbortSignal} signal
 */
export async function newGame(offerings, { system: wantedSystem, deck: wanted }, signal) {
  const plan = {
    system: wantedSystem,
    format: wanted?.format,
    size: 2,
    /** @type {import("./seat-fields.js").SeatPlan[]} */
    seats: [{ holder: "me", deck: wanted?.id }],
    /** @type {Record<string, unknown>} */
    options: {},
    clock: "",
    /** @type {Schema<"Visibility">} */
    visibility: "private",
  };
  const fields = h("div.stack");
  let allFormats = playableFormats(wanted?.format);
  /** @type {() => Schema<"GameInput">} */
  let request;
  /** @type {Promise<void>} */
  let loading;
  let latest = 0;

  /** Loads what the chosen system and format need. */
  async function load() {
    const turn = ++latest;
    const offering = offerings.find(({ system }) => system.id === plan.system) ?? offerings[0];
    if (!offering) return;
    const { id, play } = offering.system;
    const formats = play
      ? (await allFormats).filter(({ system }) => system === id)
      : await openTableFormats(id, wanted);
    const format = formats.find(({ id }) => id === plan.format) ?? formats[0];
    const [offers, cards] = await Promise.all([
      format ? deckOffers(format, wanted) : [],
      play ? cardsOfSystem(id) : new Map(),
    ]);
    if (turn !== latest) return;
    for (const seat of plan.seats) {
      // A chosen deck stays chosen where it may be played, and in its own format, where the reasons matter.
      const offer = offers.find(({ deck }) => deck.id === seat.deck);
      if (!offer || (offer.isLegal === false && offer.deck.format !== format?.id)) delete seat.deck;
    }
    draw(offering, { formats, format, offers, cards: [...cards.values()] });
  }

  /** @param {Partial<typeof plan>} change */
  function reload(change) {
    Object.assign(plan, change);
    return (loading = load());
  }

  /**
   * @param {Offering} offering
   * @param {Choices} choices
   */
  function draw({ system, table }, choices) {
    const { formats, format, offers, cards } = choices;
    const { min_seats, max_seats } = system.play ?? OPEN_TABLE_SEATS;
    const sizes = Array.from({ length: max_seats - min_seats + 1 }, (_, index) => String(min_seats + index));
    const size = Math.min(max_seats, Math.max(min_seats, plan.size));
    const options = table.options({ tier: format?.playable_as, cards });
    const values = optionValues(options, plan.options);
    /** @param {Partial<typeof plan>} [change] */
    const redraw = (change) => {
      Object.assign(plan, change);
      draw({ system, table }, choices);
    };
    const ownDeck = plan.seats[0]?.deck ?? offers[0]?.deck.id;
    const seats = Array.from({ length: size }, (_, index) => {
      const seat = (plan.seats[index] ??= { holder: "greedy" });
      const title = system.play?.cooperative
        ? `Teammate ${index}`
        : size === 2
          ? "Opponent"
          : `Player ${index + 1}`;
      const value = index ? (seat.deck ?? opposingDeck(offers, ownDeck)) : ownDeck;
      const bringsDeck = table.bringsDeck?.(index, values) ?? true;
      const decks = format && bringsDeck ? { format, offers, value } : null;
      return seatFields(seat, { index, title, decks, hasBots: Boolean(system.play) }, redraw);
    });
    request = () => ({
      system: system.id,
      format: format?.id,
      options: values,
      visibility: plan.visibility,
      turn_seconds: Number(plan.clock) || undefined,
      seats: seats.map(({ read }) => read()),
    });
    const hasOpenSeat = plan.seats.slice(0, size).some(({ holder }) => holder === "open");
    const unlistedHint =
      system.visibility === "private"
        ? "The game is private, so only its members can play or watch."
        : hasOpenSeat && plan.visibility !== "public" && "The open seat is for whoever you send the link to.";
    fill(
      fields,
      systemChoice(offerings, system.id, (id) => reload({ system: id, options: {} })),
      !system.play &&
        !format &&
        notice("warn", "This game has no format that you can see, and decks need one."),
      h(
        "div.fields",
        format &&
          choiceField(
            "Format",
            formats.map(({ id, name }) => [id, name]),
            format.id,
            (id) => reload({ format: id }),
          ),
        sizes.length > 1 &&
          choiceField(
            "Seats",
            sizes.map((text) => [text, text]),
            String(size),
            (text) => redraw({ size: Number(text) }),
          ),
        seats.map((seat) => seat.fields),
        options.map((option) =>
          optionField(option, values[option.name], (value) =>
            redraw({ options: { ...values, [option.name]: value } }),
          ),
        ),
        choiceField("Time for each move", CLOCKS, plan.clock, (clock) => (plan.clock = clock)),
        choiceField(
          "Who may watch",
          AUDIENCES,
          plan.visibility,
          (chosen) => redraw({ visibility: /** @type {Schema<"Visibility">} */ (chosen) }),
          unlistedHint,
        ),
      ),
    );
  }

  const start = async () => {
    await loading;
    const body = request();
    const prompt = { reason: "Games are kept with your account.", register: true };
    const game = await withAccount(prompt, () => openTable(body));
    if (game) await navigate(`/games/${game.id}`);
  };
  await reload({});
  onUserChange(() => {
    allFormats = playableFormats(wanted?.format);
    return reload({});
  }, signal);
  return h(
    "section.panel.stack",
    h("h2", "New game"),
    form(start, fields, h("div.row.end", h("button.primary", "Start the game"))),
  );
}

/**
 * @param {string} label
 * @param {[string, string][]} choices
 * @param {string} value
 * @param {(value: string) => unknown} onChange
 * @param {Child} [hint]
 */
function choiceField(label, choices, value, onChange, hint) {
  return field(label, select(choices, value, onChange, { "data-key": label }), hint);
}
