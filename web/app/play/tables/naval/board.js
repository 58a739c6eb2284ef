// The grid and its units, with the viewer's port at the bottom.

import { h } from "../../../core/dom.js";
import { allegiance, emblem, words } from "../../table/parts.js";
import { unitNote } from "./notes.js";
import { spaceKey, spaceName, unitAt } from "./steps.js";

/** @import { Scene } from "../naval.js" */

const COMPASS = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];

/** @type {Record<string, string>} */
const EMBLEMS = {
  ship: "M6 24h37l-6 7H11zM24 1c7 6 10 13 9 21h-9zM22 5v17H10c6-4 10-10 12-17z",
  flagship:
    "M2 22l7 2h30l8-3-7 10H7zM19 5h10c2 5 2 12 0 17H19c2-5 2-12 0-17zM8 10h8c1.5 4 1.5 8 0 12H8c1.5-4 1.5-8 0-12zM33 9c5 3 8 7 10 11l-10 2zM23 0l8 2-8 2z",
  support_craft: "M9 22h30l-5 7H14zM24 8c5 3 7 7 7 12h-7zM22 12v8h-7z",
  fortification: "M12 31l2-17-3-3V4h5v4h5.5V4h5v4H32V4h5v7l-3 3 2 17h-8v-7a4 4 0 0 0-8 0v7z",
  base: "M3 31V10h3v3h3v-3h3v8h5V7h6V0l8 2.5L25 5v2h6v11h5v-8h3v3h3v-3h3v21H28v-6a4 4 0 0 0-8 0v6z",
};

/** @type {Record<string, string>} */
const READINESS = { arrived: "Just arrived", acted: "Has acted", stalled: "Stalled" };

/** @param {Scene} scene */
export function board(scene) {
  const { rows, columns, current } = scene.view.board;
  /** @type {(length: number, isReversed: boolean) => number[]} */
  const count = (length, isReversed) =>
    Array.from({ length }, (_, index) => (isReversed ? length - 1 - index : index));
  const down = count(rows, scene.side === 0);
  const across = count(columns, scene.side === 1);
  const wake = lastTurnsSpaces(scene);
  const drift = current && ((current === "east") === (scene.side === 0) ? "drifts-right" : "drifts-left");
  const waters = ["theirs harbor", "theirs cove", words("strait", drift), "ours cove", "ours harbor"];
  const mark = (/** @type {Child} */ text) => h("span.mark", { "aria-hidden": true }, text);
  return h(
    "div.waters",
    {
      role: "group",
      "aria-label": words("Board", current && `with a current running ${current}`),
      style: { "--columns": columns },
    },
    down.map((row, depth) => [
      mark(row),
      across.map((column) => {
        const classes = words("space", waters[depth], wake.has(spaceKey({ row, column })) && "wake");
        return space(scene, { row, column }, classes);
      }),
    ]),
    mark(""),
    across.map(mark),
  );
}

/**
 * Where things happened in the enemy's latest turn, which a bot plays too fast to follow.
 * @param {Scene} scene
 */
function lastTurnsSpaces({ events, side }) {
  const all = /** @type {Schema<"NavalEvent">[]} */ (events.map(({ event }) => event));
  const start = all.findLastIndex((event) => event.type === "turn_began" && event.seat !== side);
  const end = all.findIndex((event, index) => index > start && event.type === "turn_began");
  const turn = start < 0 ? [] : all.slice(start, end < 0 ? undefined : end);
  return new Set(
    turn.flatMap((event) => ("at" in event ? [event.at] : "to" in event ? [event.to] : [])).map(spaceKey),
  );
}

/**
 * @param {Scene} scene
 * @param {Schema<"NavalPosition">} at
 * @param {string} classes
 */
function space(scene, at, classes) {
  const key = spaceKey(at);
  const unit = unitAt(scene.view, at);
  const isBlocked = scene.view.board.blocked.some((other) => spaceKey(other) === key);
  const content = unit ? describe(scene, unit) : isBlocked ? "blocked" : "empty";
  return scene.spot(
    {
      key,
      card: unit?.card,
      note: unit && unitNote(scene, unit),
      class: words(classes, isBlocked && "blocked"),
      label: `${spaceName(at)}: ${content}`,
    },
    unit && token(scene, unit),
  );
}

/**
 * @param {Scene} scene
 * @param {Schema<"NavalUnit">} unit
 */
function describe(scene, unit) {
  const owner = scene.who(unit.seat);
  if (!unit.card) return `a face-down fortification of ${owner}, rank ${unit.rank}`;
  return words(
    `${scene.card(unit.card).name} of ${owner}. Attack ${unit.attack}, defense ${unit.defense}.`,
    unit.damage > 0 && `Damage ${unit.damage}.`,
    unit.movement > 0 && `Moves ${unit.movement}: ${unit.arrows.join(", ")}.`,
    Boolean(unit.energy) && `Energy ${unit.energy}.`,
    unit.face_down && "Face down.",
    unit.stalls_next_turn ? "Stalled next turn." : READINESS[unit.readiness],
  );
}

/**
 * @param {Scene} scene
 * @param {Schema<"NavalUnit">} unit
 */
function token(scene, unit) {
  const card = unit.card ? scene.card(unit.card) : null;
  const isSpent = unit.seat === scene.view.active_seat && unit.readiness !== "ready";
  const halfTurn = unit.seat === scene.side ? 0 : 4;
  /** @type {(name: string, value: number) => HTMLElement} */
  const number = (name, value) => {
    const printed = Number(card?.attributes[name]);
    return h(
      "b.number",
      { class: words(name, value > printed && "raised", value < printed && "lowered") },
      value,
    );
  };
  const notes = [
    unit.movement > 0 && h("span", { title: "Movement" }, `»${unit.movement}`),
    Boolean(unit.energy) && h("span", { title: "Energy" }, `ϟ${unit.energy}`),
    unit.face_down && card && h("span", "hidden"),
    (unit.stalls_next_turn || unit.readiness === "stalled") && h("span", "stalled"),
  ];
  return h(
    "span.token",
    {
      class: words(
        allegiance(scene, unit.seat),
        unit.type,
        unit.face_down && "face-down",
        isSpent && "spent",
      ),
    },
    unit.arrows.map((point) => {
      const eighths = (COMPASS.indexOf(point) + halfTurn) % 8;
      return h("i.arrow", { class: COMPASS[eighths], style: { "--angle": `${45 * eighths}deg` } });
    }),
    h("span.notes", notes),
    h(
      "span.strengths",
      unit.attack != null && number("attack", unit.attack),
      emblem(EMBLEMS[unit.type] ?? ""),
      unit.defense != null && number("defense", unit.defense - unit.damage),
    ),
    h("span.name", card?.name ?? `Rank ${unit.rank}`),
  );
}
