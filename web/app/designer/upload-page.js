import { api, ApiError, getTagged, isRefusal, withQuery } from "../core/api.js";
import { clearCatalogueCache, getSystem, maintains } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { username } from "../core/session.js";
import { guardUnsaved } from "../core/unsaved.js";
import { button, field, form } from "../ui/controls.js";
import { encodingChoice } from "../ui/encoding.js";
import { acceptDrops, fileButton } from "../ui/files.js";
import { signInWall, withAccount } from "../ui/sign-in.js";
import { loadingState, notice } from "../ui/states.js";
import { takenDownNotice, visibilitySelect } from "../ui/visibility.js";
import {
  heading,
  identityFields,
  idInUse,
  NEEDS_ACCOUNT,
  precondition,
  publish,
  systemUrl,
} from "./parts.js";
import { snapshotOf, titleOf, worksheetField } from "./sheet/choices.js";
import { unknownParts } from "./sheet/unknown-parts.js";
import { badCells, disagreements, movedNames, uploadReport } from "./upload-report.js";

/** @param {Visit} visit */
export default async function uploadPage({ params: { system: id = "" }, query, signal }) {
  if (!username()) return signInWall(NEEDS_ACCOUNT, signal);
  const set = query.get("set");
  const loadSet = async () =>
    set ? getTagged("/systems/{id}/sets/{set}", { path: { id, set }, signal }) : null;
  const [loaded, existing] = await Promise.all([getSystem(id), loadSet()]);
  let system = loaded;
  const identity = identityFields(existing?.value.name ?? "", existing?.value.id);
  const isFan = !(await maintains(system));
  let tag = existing?.tag;
  /** @type {Schema<"Visibility"> | undefined} Sent only once it is chosen, so that it undoes no change made elsewhere. */
  let visibility;
  /** @type {{ body: Blob, charset?: string, worksheet?: string, allow_moves?: boolean, allow_reverts?: boolean } | null} The file, and the options that the user chose for it. */
  let sheet = null;
  const chosen = h("b", "Drop a sheet here");
  /** @type {Record<string, string>} A fan's own map of headers, since the system's is not theirs to change. */
  let mapped = {};
  const release = h("input", {
    type: "date",
    name: "/released_on",
    value: existing?.value.released_on ?? "",
  });
  const offers = h("div.stack");
  const outcome = h("div.stack");
  let lastCheck = 0;

  /** @param {boolean} dry_run */
  function send(dry_run) {
    const { body, ...reading } = sheet ?? {};
    const { name } = identity;
    const details = { name: name.value === existing?.value.name ? undefined : name.value, visibility };
    const released_on = release.value === existing?.value.released_on ? undefined : release.value;
    return api.put("/systems/{id}/sets/{set}", {
      path: { id, set: identity.id.value },
      query: { ...details, released_on, ...reading, columns: JSON.stringify(mapped), dry_run },
      headers: precondition(tag),
      body,
    });
  }

  /** @param {Child} [warning] */
  async function check(warning) {
    const thisCheck = ++lastCheck;
    if (!sheet) return fill(outcome, notice("warn", "Choose a sheet first."));
    fill(offers);
    fill(outcome, loadingState("Reading the sheet…"));
    try {
      const report = await withAccount({}, () => send(true));
      if (thisCheck !== lastCheck) return;
      const go = report && button("Publish", () => publishSheet(report.id), { class: "primary" });
      show(warning, report && [uploadReport(report), h("div.row.end", go)]);
      // Skipped columns and unread worksheets each have a warning.
      if (report?.warnings.length || sheet.worksheet) await offerChoices();
    } catch (error) {
      if (thisCheck === lastCheck) await explain(error);
    }
  }

  /** Offers the workbook's other worksheets, and to add or map what the system lacks. */
  async function offerChoices() {
    const thisCheck = lastCheck;
    if (!sheet) return;
    const { body, charset, worksheet } = sheet;
    const inspection = api.post("/sheets/inspect", {
      query: { system: id, charset, worksheet },
      body,
      signal,
    });
    // The upload has already said what is wrong with a file that cannot be inspected.
    const found = await inspection.catch((error) => (isRefusal(error, 422) ? null : Promise.reject(error)));
    if (!found || thisCheck !== lastCheck) return;
    const worksheets = worksheetField(found, (worksheet) => retry({ worksheet }));
    fill(
      offers,
      worksheets && h("div.panel", worksheets),
      unknownParts(found, system, { canEdit: !isFan, mapped }, apply),
    );
    offers.firstElementChild?.scrollIntoView({ block: "start" });
  }

  /** @param {import("./sheet/unknown-parts.js").Decision} decision */
  async function apply({ columns, additions }) {
    if (isFan) mapped = { ...mapped, ...columns };
    else {
      // The map is replaced whole, so it is read afresh and must not change before the write.
      const { value, tag } = await getTagged("/systems/{id}", { path: { id } });
      const body = {
        ...additions,
        sheet: { ...value.sheet, columns: { ...value.sheet?.columns, ...columns } },
      };
      system = await api.patch("/systems/{id}", { path: { id }, body, headers: precondition(tag) });
      clearCatalogueCache();
    }
    retry({});
  }

  /** @param {object} options How else to read the same file. */
  function retry(options) {
    if (sheet) sheet = { ...sheet, ...options };
    request.requestSubmit();
  }

  /** @param {string} set */
  function publishSheet(set) {
    const url = withQuery("/cards", { system: id, set });
    return publish(() => send(false), `${identity.name.value} is published.`, url).catch((error) =>
      isRefusal(error, 412, 422) ? explain(error) : Promise.reject(error),
    );
  }

  /**
   * Says why the sheet was refused, and how to go on. A field's error is rethrown for the form to show.
   * @param {unknown} error
   * @returns {Promise<void>}
   */
  async function explain(error) {
    fill(outcome);
    if (!(error instanceof ApiError) || !sheet) throw error;
    if (error.code === "invalid_encoding")
      show(await encodingChoice(sheet.body, (charset) => retry({ charset })));
    else if (error.code === "names_moved") show(movedNames(error, () => retry({ allow_moves: true })));
    else if (error.code === "sheets_disagree")
      show(disagreements(error, () => retry({ allow_reverts: true })));
    else if (error.code === "invalid_sheet") {
      show(error.problem.cells?.length ? badCells(error.problem.cells) : notice("bad", error.message));
      await offerChoices();
    } else if (error.status !== 412) throw error;
    else if (!existing) throw idInUse();
    else {
      tag = (await loadSet())?.tag;
      const warning =
        "This set was changed elsewhere in the meantime, so nothing was published. Here is what your sheet would do to it now.";
      await check(notice("warn", warning));
    }
  }

  /** @param {Child[]} content */
  function show(...content) {
    fill(outcome, content);
    outcome.firstElementChild?.scrollIntoView({ block: "center" });
  }

  /** @param {File} file */
  async function choose(file) {
    sheet = { body: await snapshotOf(file) };
    fill(chosen, file.name);
    identity.suggestName(titleOf(file));
    request.requestSubmit();
  }

  const sharing = visibilitySelect(existing?.value.visibility ?? "private", (value) => (visibility = value));
  const request = form(
    () => check(),
    identity.element,
    takenDownNotice(existing?.value) ?? (isFan && field("Who can see it", sharing)),
    field(
      "Release date",
      release,
      "Optional. Until then its new cards are spoilers, which a format can bar.",
    ),
    h("div.drop-zone", chosen, fileButton("Choose a file", choose), columnsHint(system)),
    h("div.row.end", h("button", "Check the sheet")),
  );
  // A change to the form makes the dry run stale.
  request.addEventListener("input", () => {
    lastCheck++;
    fill(outcome);
  });
  guardUnsaved(() => sheet !== null, signal);
  const page = h(
    "div.page.narrow",
    heading(existing ? `A new sheet for ${existing.value.name}` : "Upload a set", system),
    h("div.panel", request),
    offers,
    outcome,
  );
  return acceptDrops(page, choose);
}

/** @param {System} system */
function columnsHint({ id, attributes, play }) {
  const columns = [
    "name",
    "type",
    "id",
    "text",
    "number",
    ...Object.keys(attributes),
    "formerly",
    "rulings",
    "back_name",
    "back_text",
    "deck_rules",
  ];
  return h(
    "small",
    "CSV, TSV, Excel or JSON, with a row for each card. The columns may be: ",
    h("code", columns.join(", ")),
    play && [
      ", and ",
      h("a", { href: `${systemUrl(id)}/effects`, target: "_blank" }, "effects, which say what a card does"),
    ],
  );
}
