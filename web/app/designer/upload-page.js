import { api, ApiError, getTagged, isRefusal, withQuery } from "../core/api.js";
import { getSystem, maintains } from "../core/catalogue.js";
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
import { badCells, movedNames, uploadReport } from "./upload-report.js";

/** @param {Visit} visit */
export default async function uploadPage({ params: { system: id = "" }, query, signal }) {
  if (!username()) return signInWall(NEEDS_ACCOUNT, signal);
  const set = query.get("set");
  const loadSet = async () =>
    set ? getTagged("/systems/{id}/sets/{set}", { path: { id, set }, signal }) : null;
  const [system, existing] = await Promise.all([getSystem(id), loadSet()]);
  const identity = identityFields(existing?.value.name ?? "", existing?.value.id);
  const isFan = !(await maintains(system));
  let tag = existing?.tag;
  /** @type {Schema<"Visibility"> | undefined} Sent only once it is chosen, so that it undoes no change made elsewhere. */
  let visibility;
  /** @type {{ body: Blob, charset?: string, allow_moves?: boolean } | null} The file, and the options that the user chose for it. */
  let sheet = null;
  const chosen = h("b", "Drop a sheet here");
  const outcome = h("div.stack");
  let lastCheck = 0;

  /** @param {boolean} dry_run */
  function send(dry_run) {
    const { body, ...reading } = sheet ?? {};
    const { name } = identity;
    const details = { name: name.value === existing?.value.name ? undefined : name.value, visibility };
    return api.put("/systems/{id}/sets/{set}", {
      path: { id, set: identity.id.value },
      query: { ...details, ...reading, dry_run },
      headers: precondition(tag),
      body,
    });
  }

  /** @param {Child} [warning] */
  async function check(warning) {
    const thisCheck = ++lastCheck;
    if (!sheet) return fill(outcome, notice("warn", "Choose a sheet first."));
    fill(outcome, loadingState("Reading the sheet…"));
    try {
      const report = await withAccount({}, () => send(true));
      if (thisCheck !== lastCheck) return;
      const go = report && button("Publish", () => publishSheet(report.id), { class: "primary" });
      show(warning, report && [uploadReport(report), h("div.row.end", go)]);
    } catch (error) {
      if (thisCheck === lastCheck) await explain(error);
    }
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
    const refused = sheet;
    /** @param {object} answer */
    const retry = (answer) => {
      sheet = { ...refused, ...answer };
      request.requestSubmit();
    };
    if (error.code === "invalid_encoding")
      show(await encodingChoice(refused.body, (charset) => retry({ charset })));
    else if (error.code === "names_moved") show(movedNames(error, () => retry({ allow_moves: true })));
    else if (error.problem.cells?.length) show(badCells(error.problem.cells));
    else if (error.status !== 412) throw error;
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
    // What is published must be what was checked, even if the file changes on disk.
    sheet = { body: new Blob([await file.arrayBuffer()]) };
    fill(chosen, file.name);
    identity.suggestName(file.name.replace(/\.\w+$/, ""));
    request.requestSubmit();
  }

  const sharing = visibilitySelect(existing?.value.visibility ?? "private", (value) => (visibility = value));
  const request = form(
    () => check(),
    identity.element,
    takenDownNotice(existing?.value) ?? (isFan && field("Who can see it", sharing)),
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
    outcome,
  );
  return acceptDrops(page, choose);
}

/** @param {System} system */
function columnsHint({ id, attributes, play }) {
  const columns = ["name", "type", "id", "text", "number", ...Object.keys(attributes), "deck_rules"];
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
