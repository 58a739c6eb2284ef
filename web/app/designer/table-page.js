// How a game is set up at an open table.

import { api, getTagged, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { caption, itemsOf } from "../core/text.js";
import { field } from "../ui/controls.js";
import { panel } from "../ui/records.js";
import { editableList, heading, systemUrl, textField } from "./parts.js";
import { publishingForm } from "./publishing-form.js";

/** @typedef {Required<Omit<Schema<"TableDefinition">, "opening_hand">> & { opening_hand?: number }} Values */
/** @typedef {Schema<"PileDefinition">} Pile */

const DISCARD = "discard";
/** @type {[option: "face_up" | "shuffled" | "shared", label: string][]} */
const PILE_OPTIONS = [
  ["face_up", "Face up"],
  ["shuffled", "Shuffled at the start"],
  ["shared", "One for all players"],
];

/** @param {Visit} visit */
export default async function tablePage({ params: { system: id = "" }, signal }) {
  /** @type {System} The newest that was read, whose other fields a save sends back. */
  let system;
  const load = async () => {
    const { value, tag } = await getTagged("/systems/{id}", { path: { id }, signal });
    system = value;
    return { system, tag, value: withDefaults(value) };
  };
  const stored = await load();
  /** @type {import("./publishing-form.js").Subject<Values>} */
  const subject = {
    noun: "table",
    stored,
    start: stored.value,
    draw: (values) => ({ ...tableFields(structuredClone(values), givenPiles(system).length), id: () => id }),
    load,
    save: (_, table, headers) => {
      const { name, zones, types } = system;
      return api.put("/systems/{id}", { path: { id }, body: { name, zones, types, table }, headers });
    },
    urlAfter: () => systemUrl(id),
    signal,
  };
  return h(
    "div.page.narrow",
    heading("The table", stored.system, h("a.button", { href: withQuery("/play", { system: id }) }, "Play")),
    h(
      "p.muted",
      "Your game can be played as it is. What you set here saves its players work, from their next game on.",
    ),
    publishingForm(subject),
  );
}

/**
 * The piles that every table of this game has, as they are without a definition.
 * @param {System} system
 * @returns {Pile[]}
 */
function givenPiles({ zones }) {
  const piles = zones.map((name, index) => ({ name, face_up: false, shuffled: index === 0, shared: false }));
  const hasDiscard = zones.some((zone) => zone.toLowerCase() === DISCARD);
  return hasDiscard ? piles : [...piles, { name: DISCARD, face_up: true, shuffled: false, shared: false }];
}

/**
 * @param {System} system
 * @returns {Values}
 */
function withDefaults(system) {
  const { piles = [], counters = [], phases = [], opening_hand } = system.table ?? {};
  /** @type {(one: Pile, other: Pile) => boolean} */
  const isSame = (one, other) => one.name.toLowerCase() === other.name.toLowerCase();
  const given = givenPiles(system).map((pile) => ({
    ...pile,
    ...piles.find((other) => isSame(pile, other)),
  }));
  const added = piles.filter((pile) => !given.some((other) => isSame(pile, other)));
  return { piles: [...given, ...added], counters, phases, opening_hand };
}

/**
 * @param {Values} values They are changed in place.
 * @param {number} givenCount How many of the piles cannot be removed.
 */
function tableFields({ piles, counters, phases, opening_hand }, givenCount) {
  const given = piles.slice(0, givenCount);
  const added = piles.slice(givenCount);
  const hand = h("input", {
    name: "/table/opening_hand",
    type: "number",
    min: 0,
    max: 100,
    value: opening_hand,
  });
  const steps = h("input", { name: "/table/phases", value: phases.join(", ") });
  /** @type {(pointer: string, item: { name: string }) => Child} */
  const nameField = (pointer, item) =>
    textField(
      "Name",
      { name: `/table${pointer}/name`, required: true, value: item.name },
      (name) => (item.name = name),
    );
  const addedPiles = editableList(
    "pile",
    added,
    () => ({ name: "", face_up: true }),
    (pile, index) => h("div.stack.tight", nameField(`/piles/${givenCount + index}`, pile), pileOptions(pile)),
  );
  const counterList = editableList(
    "counter",
    counters,
    () => ({ name: "", start: 0 }),
    (counter, index) =>
      h(
        "div.columns",
        nameField(`/counters/${index}`, counter),
        textField(
          "Starts at",
          { name: `/table/counters/${index}/start`, type: "number", value: counter.start ?? 0 },
          (text) => (counter.start = Number(text)),
        ),
      ),
  );
  const elements = [
    h(
      "div.panel.columns",
      field("Opening hand", hand, "How many cards each player draws at the start."),
      field("Phases", steps, "The parts of a turn, with commas between them."),
    ),
    panel(
      "Piles",
      h("small", "Each zone of a deck is a pile. Any that you add starts empty."),
      given.map((pile) => h("fieldset.stack.tight", h("legend", caption(pile.name)), pileOptions(pile))),
      addedPiles,
    ),
    panel("Counters", h("small", "What each player keeps count of, such as life."), counterList),
  ];
  const read = () => ({
    piles: structuredClone([...given, ...added]),
    counters: structuredClone(counters),
    phases: itemsOf(steps.value),
    opening_hand: hand.value ? hand.valueAsNumber : undefined,
  });
  return { elements, read };
}

/** @param {Pile} pile */
function pileOptions(pile) {
  const boxes = PILE_OPTIONS.map(([option, label]) => {
    const box = h("input", { type: "checkbox", checked: Boolean(pile[option]) });
    box.addEventListener("input", () => (pile[option] = box.checked));
    return h("label.choice", box, label);
  });
  return h("div.row.pile-options", boxes);
}
