// A new game from a spreadsheet: the server proposes the system, and the designer corrects it.

import { api, ApiError, isRefusal, withQuery } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { caption, plural } from "../../core/text.js";
import { guardUnsaved } from "../../core/unsaved.js";
import { field, form } from "../../ui/controls.js";
import { encodingChoice } from "../../ui/encoding.js";
import { acceptDrops, fileButton } from "../../ui/files.js";
import { panel } from "../../ui/records.js";
import { withAccount } from "../../ui/sign-in.js";
import { loadingState, notice } from "../../ui/states.js";
import { toastError } from "../../ui/toast.js";
import { visibilitySelect } from "../../ui/visibility.js";
import { heading, identityFields, idInUse, NEEDS_ACCOUNT, precondition, publish } from "../parts.js";
import { badCells, sheetWarnings } from "../upload-report.js";
import { snapshotOf, titleOf, worksheetField } from "./choices.js";
import { takeWaitingFile } from "./handover.js";
import { correctedSystem, noCorrections, proposalList } from "./proposal.js";

const FIRST_SET = { id: "core", name: "Core set" };

/** @param {Visit} visit */
export default function newGamePage({ signal }) {
  /** @type {{ body: Blob, charset?: string, worksheet?: string } | null} The file, and how to read it. */
  let sheet = null;
  /** @type {Schema<"SheetInspection"> | null} */
  let found = null;
  let corrections = noCorrections();
  /** @type {Schema<"Visibility">} */
  let visibility = "private";
  let lastInspection = 0;
  /** @type {Promise<void>} */
  let inspecting = Promise.resolve();

  const identity = identityFields("", undefined);
  const chosen = h("b", "Drop a spreadsheet here");
  const progress = h("div.stack");
  const proposal = h("div.stack");
  const faults = h("div.stack");
  const sharing = visibilitySelect(visibility, (value) => (visibility = value));
  const details = form(
    create,
    h("div.panel.stack", identity.element, field("Who can see it", sharing)),
    proposal,
    faults,
    h("div.row.end", h("button.primary", "Create the game")),
  );
  details.hidden = true;

  /** @param {File} file */
  async function choose(file) {
    sheet = { body: await snapshotOf(file) };
    // A sheet that is chosen again after a fault keeps its corrections.
    if (file.name !== chosen.textContent) corrections = noCorrections();
    found = null;
    details.hidden = true;
    fill(chosen, file.name);
    identity.suggestName(caption(titleOf(file)));
    fill(progress, loadingState("Reading the sheet…"));
    await inspect();
  }

  const inspect = () => (inspecting = askServer());

  async function askServer() {
    const turn = ++lastInspection;
    if (!sheet) return;
    const { body, ...reading } = sheet;
    const query = { ...reading, columns: JSON.stringify(Object.fromEntries(corrections.columns)) };
    try {
      const answer = await withAccount({ reason: NEEDS_ACCOUNT }, () =>
        api.post("/sheets/inspect", { query, body, signal }),
      );
      if (turn !== lastInspection) return;
      fill(progress, !answer && notice("warn", "Sign in, and choose the file again."));
      if (answer) show((found = answer));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (turn === lastInspection) await explain(error, body);
    }
  }

  /**
   * @param {ApiError} error
   * @param {Blob} body
   */
  async function explain(error, body) {
    if (error.code === "invalid_encoding")
      fill(progress, await encodingChoice(body, (charset) => readAs({ charset })));
    else if (found) toastError(error);
    else fill(progress, notice("bad", error.message));
  }

  /** @param {{ charset?: string, worksheet?: string }} reading */
  function readAs(reading) {
    if (sheet) sheet = { ...sheet, ...reading };
    return inspect();
  }

  /** @param {Schema<"SheetInspection">} found */
  function show(found) {
    const types = Object.keys(found.system.types).map((type) => h("li.badge", caption(type)));
    fill(
      proposal,
      panel(
        plural(found.cards, "card"),
        h("small", "Correct whatever is read wrongly. You can change it later too."),
        worksheetField(found, (worksheet) => readAs({ worksheet })),
        h("ul.plain.row", { "aria-label": "Card types" }, types),
        proposalList(found, corrections, inspect),
      ),
    );
    fill(faults, found.faults.length > 0 ? badCells(found.faults) : sheetWarnings(found.warnings));
    details.hidden = false;
  }

  async function create() {
    // A correction is sent when its field loses the focus, which may be the click that led here.
    await inspecting;
    if (!sheet || !found) return;
    const id = identity.id.value;
    const name = identity.name.value;
    const system = { ...correctedSystem(found, corrections), name, visibility };
    const file = sheet;
    try {
      await publish(
        () => publishGame(id, system, file),
        `${name} is published.`,
        withQuery("/cards", { system: id }),
      );
    } catch (error) {
      if (isRefusal(error, 412, 403) && error.code !== "insufficient_scope") throw idInUse();
      if (!(error instanceof ApiError) || !error.problem.cells?.length) throw error;
      fill(
        faults,
        badCells(
          error.problem.cells,
          "Correct how the column is read, or mend the file and choose it again.",
        ),
      );
      faults.scrollIntoView({ block: "center" });
    }
  }

  guardUnsaved(() => found !== null, signal);
  const page = h(
    "div.page.narrow",
    heading("A game from a spreadsheet", null),
    h(
      "div.drop-zone",
      chosen,
      fileButton("Choose a file", choose),
      h("small", "Excel, CSV, TSV or JSON, with a row for each card and whatever columns you use."),
    ),
    progress,
    details,
  );
  const waiting = takeWaitingFile();
  if (waiting) choose(waiting);
  return acceptDrops(page, choose);
}

/**
 * Publishes the system, its first set and a format with no rules, so that decks can be built at once.
 * @param {string} id
 * @param {Schema<"SystemDefinition">} system
 * @param {{ body: Blob, charset?: string, worksheet?: string }} sheet
 */
async function publishGame(id, system, { body, ...reading }) {
  await api.put("/systems/{id}", { path: { id }, body: system, headers: precondition(undefined) });
  try {
    const path = { id, set: FIRST_SET.id };
    await api.put("/systems/{id}/sets/{set}", { path, query: { ...reading, name: FIRST_SET.name }, body });
  } catch (error) {
    // A system that never had cards leaves its id free for the next attempt.
    if (isRefusal(error, 409, 413, 422, 429)) await api.delete("/systems/{id}", { path: { id } });
    throw error;
  }
  const format = { system: id, name: "Open", visibility: system.visibility };
  // The cards are in by now, so a full quota of formats is only reported.
  await api.put("/formats/{id}", { path: { id: `${id}.open` }, body: format }).catch(toastError);
}
