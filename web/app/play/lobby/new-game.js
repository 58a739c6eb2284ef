// The form that opens a table.

import { api, randomKey } from "../../core/api.js";
import { cardsOfSystem } from "../../core/catalogue.js";
import { fill, h } from "../../core/dom.js";
import { navigate } from "../../core/router.js";
import { onUserChange } from "../../core/session.js";
import { field, form, select } from "../../ui/controls.js";
import { withAccount } from "../../ui/sign-in.js";
import { deckSelect, decksFor } from "../decks.js";
import { BOTS, CLOCKS } from "../seats.js";
import { optionField, optionValues } from "./options.js";

/** @import { Offering } from "../lobby.js" */
/** @typedef {{ holder: string, deck?: string, invite?: string }} SeatPlan */

/** @type {[string, string][]} */
const HOLDERS = [
  ...BOTS,
  ["invite", "A user whom I invite"],
  ["open", "Anyone: an open seat"],
  ["me", "Myself"],
];

/** @type {[Schema<"Visibility">, string][]} */
const AUDIENCES = [
  ["private", "Only the players"],
  ["unlisted", "Anyone with the link"],
  ["public", "Anyone: list it in the lobby"],
];

/**
 * @param {Offering[]} offerings
 * @param {Schema<"Format">[]} allFormats
 * @param {Schema<"Deck"> | null} wanted A deck to start from.
 * @param {AbortSignal} signal
 */
export async function newGame(offerings, allFormats, wanted, signal) {
  const plan = {
    system: wanted?.system,
    format: wanted?.format,
    size: 2,
    /** @type {SeatPlan[]} */
    seats: [{ holder: "me" }],
    /** @type {Record<string, unknown>} */
    options: {},
    clock: "",
    /** @type {Schema<"Visibility">} */
    visibility: "private",
  };
  const fields = h("div.stack");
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
    const formats = allFormats.filter(({ system }) => system === offering.system.id);
    const format = formats.find(({ id }) => id === plan.format) ?? formats[0];
    const [decks, cards] = await Promise.all([
      format ? decksFor(format, wanted) : [],
      cardsOfSystem(offering.system.id),
    ]);
    if (turn === latest) draw(offering, { formats, format, decks, cards: [...cards.values()] });
  }

  /** @param {Partial<typeof plan>} change */
  function reload(change) {
    Object.assign(plan, change);
    return (loading = load());
  }

  /**
   * @param {Offering} offering
   * @param {{ formats: Schema<"Format">[], format?: Schema<"Format">, decks: Schema<"Deck">[], cards: Schema<"Card">[] }} stock
   */
  function draw({ system, table }, stock) {
    const { formats, format, decks, cards } = stock;
    const { min_seats = 2, max_seats = 2 } = system.play ?? {};
    const sizes = Array.from({ length: max_seats - min_seats + 1 }, (_, index) => String(min_seats + index));
    const size = Math.min(max_seats, Math.max(min_seats, plan.size));
    const options = table.options({ tier: format?.playable_as, cards });
    const values = optionValues(options, plan.options);
    /** @param {Partial<typeof plan>} change */
    const redraw = (change) => {
      Object.assign(plan, change);
      draw({ system, table }, stock);
    };
    const seats = Array.from({ length: size }, (_, index) => {
      const seat = (plan.seats[index] ??= { holder: "greedy" });
      if (!decks.some(({ id }) => id === seat.deck)) seat.deck = decks[index % decks.length]?.id;
      const isHere = !["open", "invite"].includes(seat.holder);
      return { seat, hasDeck: Boolean(format) && isHere && (table.bringsDeck?.(index, values) ?? true) };
    });
    request = () => ({
      system: system.id,
      format: format?.id,
      options: values,
      visibility: plan.visibility,
      turn_seconds: Number(plan.clock) || undefined,
      seats: seats.map(({ seat, hasDeck }) => seatInput(seat, hasDeck)),
    });
    /** @type {(label: string, choices: [string, string][], value: string | undefined, onChange: (value: string) => unknown) => Child} */
    const choice = (label, choices, value, onChange) =>
      field(label, select(choices, value, onChange, { "data-key": label }));
    const seatFields = seats.map(({ seat, hasDeck }, index) => {
      const title = max_seats === 2 && !system.play?.cooperative ? "Opponent" : `Teammate ${index}`;
      const deck = deckSelect(decks, seat.deck, (id) => (seat.deck = id));
      /** @type {HTMLInputElement} */
      const invite = h("input", {
        required: true,
        autocapitalize: "none",
        value: seat.invite,
        oninput: () => (seat.invite = invite.value),
      });
      /** @param {string} holder */
      const hold = (holder) => {
        seat.holder = holder;
        // An open seat is of little use unless others can find it.
        redraw(holder === "open" ? { visibility: "public" } : {});
      };
      return [
        index > 0 && choice(title, HOLDERS, seat.holder, hold),
        seat.holder === "invite" && field(`${title}'s username`, invite),
        hasDeck && field(index ? `${title}'s deck` : "Your deck", deck),
      ];
    });
    fill(
      fields,
      h(
        "fieldset.systems",
        h("legend.visually-hidden", "Game"),
        offerings.map((offering) =>
          systemTile(offering, system.id, (id) => reload({ system: id, options: {} })),
        ),
      ),
      h(
        "div.fields",
        format &&
          choice(
            "Format",
            formats.map(({ id, name }) => [id, name]),
            format.id,
            (id) => reload({ format: id }),
          ),
        sizes.length > 1 &&
          choice(
            "Seats",
            sizes.map((text) => [text, text]),
            String(size),
            (text) => redraw({ size: Number(text) }),
          ),
        seatFields,
        options.map((option) =>
          optionField(option, values[option.name], (value) =>
            redraw({ options: { ...values, [option.name]: value } }),
          ),
        ),
        choice(
          "Time for each move",
          [
            ["", "No clock"],
            ...CLOCKS.map(([seconds, label]) => /** @type {[string, string]} */ ([String(seconds), label])),
          ],
          plan.clock,
          (clock) => (plan.clock = clock),
        ),
        choice("Who may watch", AUDIENCES, plan.visibility, (visibility) =>
          Object.assign(plan, { visibility }),
        ),
      ),
    );
  }

  const start = async () => {
    await loading;
    const options = { body: request(), headers: { "Idempotency-Key": randomKey() } };
    const prompt = { reason: "Games are kept with your account.", register: true };
    const game = await withAccount(prompt, () => api.post("/games", options));
    if (game) await navigate(`/games/${game.id}`);
  };
  await reload({});
  onUserChange(() => reload({}), signal);
  return h(
    "section.panel.stack",
    h("h2", "New game"),
    form(start, fields, h("div.row.end", h("button.primary", "Start the game"))),
  );
}

/**
 * @param {SeatPlan} seat
 * @param {boolean} hasDeck
 * @returns {Schema<"SeatInput">}
 */
function seatInput({ holder, deck, invite }, hasDeck) {
  if (holder === "open") return { open: true };
  if (holder === "invite") return { invite: invite?.trim() };
  return { deck: hasDeck ? deck : undefined, bot: BOTS.find(([bot]) => bot === holder)?.[0] };
}

/**
 * @param {Offering} offering
 * @param {string} chosen
 * @param {(id: string) => unknown} choose
 */
function systemTile({ system: { id, name }, table }, chosen, choose) {
  const radio = {
    type: "radio",
    name: "system",
    checked: id === chosen,
    "data-key": id,
    onchange: () => choose(id),
  };
  return h("label", h("input", radio), h("b", name), h("small", table.pitch));
}
