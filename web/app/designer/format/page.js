import { api, getTagged, isRefusal } from "../../core/api.js";
import { getSystem, listFormats, listSets } from "../../core/catalogue.js";
import { h } from "../../core/dom.js";
import { username } from "../../core/session.js";
import { signInWall } from "../../ui/sign-in.js";
import { detailFields, detailsOf, heading, NEEDS_ACCOUNT, NO_DETAILS, systemUrl } from "../parts.js";
import { publishingForm } from "../publishing-form.js";
import { definitionEditor } from "./definition.js";
import { trialPane } from "./trial.js";

/** @typedef {import("../parts.js").Details & import("./definition.js").Definition} Values */

/** @param {Visit} visit */
export default async function formatPage({ params: { system: game = "" }, query, signal }) {
  if (!username()) return signInWall(NEEDS_ACCOUNT, signal);
  /** @param {string} id */
  const load = async (id) => {
    const { value: format, tag } = await getTagged("/formats/{id}", { path: { id }, signal });
    return { format, tag, value: valuesOf(format) };
  };
  const id = query.get("id");
  const [system, formats, sets, stored] = await Promise.all([
    getSystem(game),
    listFormats(game),
    listSets(game),
    id ? load(id) : null,
  ]);
  const choices = {
    parents: formats.filter((other) => other.id !== id),
    fanSets: sets.filter(({ id }) => id.includes("~")),
  };
  const trial = trialPane(system, id ?? query.get("extends") ?? formats[0]?.id, signal);

  /** @param {Values} values */
  const draw = (values) => {
    const details = detailFields(values, stored?.format);
    const { extends: parent, sets, released_only, anchors, rules } = structuredClone(values);
    const editor = definitionEditor(
      { extends: parent, sets, released_only, anchors, rules },
      { system, ...choices, signal, onChange: trial.tryOut, onName: details.suggestName },
    );
    return {
      elements: [h("div.panel.stack", details.elements), editor.element],
      id: details.id,
      read: () => ({ ...details.read(), ...editor.read() }),
    };
  };
  /**
   * @param {string} id
   * @param {Values} values
   * @param {Record<string, string>} headers
   * @param {{ dry_run?: boolean }} [query]
   */
  const put = (id, values, headers, query) => {
    const send = (/** @type {string} */ id) =>
      api.put("/formats/{id}", { path: { id }, query, body: { ...values, system: game }, headers });
    // An id that another game has is still this one's to use, with the game's id in front.
    const scoped = `${game}.${id}`;
    return send(id).catch((error) =>
      isRefusal(error, 403, 404, 422) && error.problem.suggestion === scoped
        ? send(scoped)
        : Promise.reject(error),
    );
  };
  /** @type {import("../publishing-form.js").Subject<Values>} */
  const subject = {
    noun: "format",
    stored,
    start: stored?.value ?? {
      ...NO_DETAILS,
      extends: query.get("extends"),
      sets: [],
      released_only: false,
      anchors: {},
      rules: [],
    },
    draw,
    load,
    save: put,
    dryRun: (id, values, headers) => put(id, values, headers, { dry_run: true }),
    urlAfter: () => systemUrl(game),
    signal,
  };
  return h(
    "div.page",
    heading(stored?.format.name ?? "New format", system),
    h("div.format-layout", publishingForm(subject), trial.element),
  );
}

/**
 * @param {Format} format
 * @returns {Values}
 */
function valuesOf(format) {
  const { sets, released_only = false, anchors, rules } = format;
  return {
    ...detailsOf(format),
    extends: format.extends,
    sets,
    released_only,
    anchors: anchors ?? {},
    rules,
  };
}
