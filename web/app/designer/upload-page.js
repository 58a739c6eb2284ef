import { api, ApiError, withQuery } from "../core/api.js";
import { getSystem, listSets } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { username } from "../core/session.js";
import { plural } from "../core/text.js";
import { button, field, form } from "../ui/controls.js";
import { acceptDrops, fileButton } from "../ui/files.js";
import { signInWall, withAccount } from "../ui/sign-in.js";
import { loadingState, notice } from "../ui/states.js";
import { visibilitySelect } from "../ui/visibility.js";
import { heading, identityFields, NEEDS_ACCOUNT, publish } from "./parts.js";

const MOST_NAMED = 60;

/** @param {Visit} visit */
export default async function uploadPage({ params: { system: id = "" }, query, signal }) {
  if (!username()) return signInWall(NEEDS_ACCOUNT, signal);
  const set = query.get("set");
  const [system, sets, existing] = await Promise.all([
    getSystem(id),
    listSets(id),
    set ? api.get("/systems/{id}/sets/{set}", { path: { id, set }, signal }) : null,
  ]);
  const identity = identityFields(
    existing,
    sets.filter(({ owner }) => owner === username()).map((own) => own.id),
  );
  const isFan = system.owner !== username();
  let visibility = existing?.visibility ?? "private";
  /** @type {Blob | null} */
  let sheet = null;
  const [chosen, outcome] = [h("b", "Drop a sheet here"), h("div.stack")];
  let turn = 0;

  async function check() {
    const mine = ++turn;
    if (!sheet) return fill(outcome, notice("warn", "Choose a sheet first."));
    const [body, path] = [sheet, { id, set: identity.id.value }];
    const details = { name: identity.name.value, visibility: isFan ? visibility : undefined };
    const send = (/** @type {boolean} */ dry_run) =>
      api.put("/systems/{id}/sets/{set}", { path, body, query: { ...details, dry_run } });
    fill(outcome, loadingState("Reading the sheet…"));
    const report = await withAccount({}, () => send(true)).catch((error) =>
      error instanceof ApiError ? error : Promise.reject(error),
    );
    if (mine !== turn) return;
    if (!report || report instanceof ApiError) return fill(outcome, report && refusal(report));
    const go = () =>
      publish(
        () => send(false),
        `${details.name} is published.`,
        withQuery("/cards", { system: id, set: report.id }),
      );
    fill(outcome, dryRun(report), h("div.row.end", button("Publish", go, { class: "primary" })));
  }

  /** @param {File} file */
  async function choose(file) {
    // What is published must be what was checked, even if the file changes on disk.
    sheet = new Blob([await file.arrayBuffer()]);
    fill(chosen, file.name);
    if (!identity.name.value) {
      identity.name.value = file.name.replace(/\.\w+$/, "");
      identity.name.dispatchEvent(new Event("input"));
    }
    request.requestSubmit();
  }

  const columns = [
    "name",
    "type",
    "id",
    "text",
    "number",
    ...Object.keys(system.attributes),
    ...(system.play ? ["effects"] : []),
  ];
  const drop = h(
    "div.drop-zone",
    chosen,
    fileButton("Choose a file", choose),
    h(
      "small",
      "CSV, TSV, Excel or JSON, with a row for each card. The columns may be:  ",
      h("code", columns.join(", ")),
    ),
  );
  const request = form(
    check,
    identity.element,
    isFan &&
      field(
        "Who can see it",
        visibilitySelect(visibility, (value) => (visibility = value)),
      ),
    drop,
    h("div.row.end", h("button", "Check the sheet")),
  );
  // A dry run speaks only for the settings that it was made with.
  request.addEventListener("input", () => {
    turn++;
    fill(outcome);
  });
  const page = h(
    "div.page.narrow",
    heading(existing ? `A new sheet for ${existing.name}` : "Upload a set", system),
    h("div.panel", request),
    outcome,
  );
  return acceptDrops(page, choose);
}

/** @param {ApiError} error */
function refusal({ message, problem: { cells = [] } }) {
  if (!cells.length) return notice("bad", message);
  return [
    notice(
      "bad",
      `Nothing was published. Mend ${cells.length > 1 ? "these cells" : "this cell"} and choose the file again.`,
    ),
    cellTable("Bad cells", cells),
  ];
}

/**
 * @param {string} label
 * @param {Schema<"CellFault">[]} cells
 */
function cellTable(label, cells) {
  const head = h(
    "thead",
    h(
      "tr",
      ["Row", "Column", "Trouble"].map((title) => h("th", { scope: "col" }, title)),
    ),
  );
  const rows = cells.map(({ row, column, message }) =>
    h("tr", h("td", row), h("td", h("code", column)), h("td", message)),
  );
  return h("div.panel.scrolls", h("table", { "aria-label": label }, head, h("tbody", rows)));
}

/** @param {Schema<"UploadReport">} report */
function dryRun({
  added,
  changed,
  withdrawn,
  removed,
  revised_reprints,
  unchanged,
  warnings,
  decks_made_illegal,
}) {
  const groups = Object.entries({
    Added: added,
    Changed: changed,
    Withdrawn: withdrawn,
    "Left to other sets": removed,
    "Revised in other sets too": revised_reprints,
  }).filter(([, ids], index) => index < 3 || ids.length > 0);
  /** @param {string[]} ids */
  const names = (ids) =>
    ids.slice(0, MOST_NAMED).join(", ") +
    (ids.length > MOST_NAMED ? ` and ${ids.length - MOST_NAMED} more` : "");
  /**
   * @param {string} title
   * @param {number} count
   */
  const figure = (title, count) => h("li", h("b", count.toLocaleString("en")), " ", h("small", title));
  return [
    notice("good", "The sheet is sound. This was a dry run: nothing changes until you publish."),
    decks_made_illegal > 0 &&
      notice("warn", `Publishing would make ${plural(decks_made_illegal, "saved deck")} illegal.`),
    h(
      "section.panel.stack",
      { "aria-label": "Dry run" },
      h(
        "ul.plain.figures",
        groups.map(([title, ids]) => figure(title, ids.length)),
        figure("Unchanged", unchanged),
      ),
      groups.map(([title, ids]) => ids.length > 0 && h("div", h("h3", title), h("code", names(ids)))),
    ),
    warnings.length > 0 && [
      notice("warn", "Some of the sheet was read but not used."),
      cellTable("Warnings", warnings),
    ],
  ];
}
