import { api, fetchApi, getAll, getTagged, withQuery } from "../core/api.js";
import { getSystem, listFormats, listSets, maintains, roleIn } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { reload } from "../core/router.js";
import { onUserChange, username } from "../core/session.js";
import { plural, releaseWords } from "../core/text.js";
import { field, iconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { saveResponse } from "../ui/files.js";
import { icon } from "../ui/icons.js";
import { showPrinting } from "../ui/print.js";
import { panel, records } from "../ui/records.js";
import { notice } from "../ui/states.js";
import { takenDownNotice } from "../ui/visibility.js";
import { membersPanel } from "./members.js";
import { badges, confirmDeletion, detailFields, detailsOf, heading, systemUrl } from "./parts.js";
import { publishingForm } from "./publishing-form.js";

/** @param {{ owner: string | null }} thing */
const byline = ({ owner }) => (owner ? `by ${owner}` : "built in");

/** @param {Visit} visit */
export default async function systemPage({ params: { system: id = "" }, signal }) {
  onUserChange(reload, signal);
  const [system, sets, formats, archivedSets, archivedFormats] = await Promise.all([
    getSystem(id),
    listSets(id),
    listFormats(id),
    username() ? getAll("/systems/{id}/sets", { path: { id }, query: { archived: true }, signal }) : [],
    username() ? getAll("/formats", { query: { system: id, archived: true }, signal }) : [],
  ]);
  const role = await roleIn(system);
  const isMaintainer = await maintains(system);
  /** @param {{ id: string, owner: string | null }} thing A set or a format; a fan's has a tilde in its id. */
  const isOwn = ({ id, owner }) => (id.includes("~") ? owner === username() : isMaintainer);
  const url = systemUrl(id);
  const actions = [
    h("a.button.primary", { href: withQuery("/play", { system: id }) }, icon("play"), "Play"),
    h("a.button", { href: withQuery("/cards", { system: id }) }, "See the cards"),
    system.play && h("a.button", { href: `${url}/effects` }, "Card effects"),
    iconButton("print", "Print all the cards", () =>
      showPrinting(system.name, "/systems/{id}/print.pdf", { path: { id } }, system),
    ),
    isMaintainer && [
      h("a.button", { href: `${url}/definition` }, icon("edit"), "Edit the game"),
      h("a.button", { href: `${url}/look` }, "Symbols and frames"),
      h("a.button", { href: `${url}/table` }, "The table"),
      role === "owner" &&
        iconButton("trash", "Delete the game", () =>
          confirmDeletion(system.name, () => api.delete("/systems/{id}", { path: { id } }), "/designer"),
        ),
    ],
  ];
  return h(
    "div.page.narrow",
    heading(system.name, null, actions),
    h("p.row.muted", h("span", system.description), badges(system)),
    takenDownNotice(system),
    isMaintainer && formatsHint(system, formats),
    panel(
      "Sets",
      h(
        "a.button.primary",
        { href: `${url}/upload` },
        icon("upload"),
        isMaintainer ? "Upload a set" : "Upload a fan set",
      ),
      records(
        [...sets, ...archivedSets].map((set) => setRecord(set, system, isOwn(set))),
        "No cards yet. A set is one sheet, with a row for each card.",
      ),
    ),
    panel(
      "Formats",
      h("a.button", { href: `${url}/format` }, icon("plus"), "New format"),
      records(
        [...formats, ...archivedFormats].map((format) => formatRecord(format, isOwn(format))),
        isMaintainer
          ? "No formats yet. Decks need one, even if it has no rules."
          : "The game's owner has listed no format, and decks need one. You can write your own.",
      ),
    ),
    role && (await membersPanel(system, signal)),
  );
}

/**
 * @param {System} system
 * @param {Format[]} formats
 */
function formatsHint(system, formats) {
  const isUnusable =
    system.visibility !== "private" && formats.every(({ visibility }) => visibility !== "public");
  const advice =
    "Others can see this game, but none of its formats is public, so they have none to build a deck in.";
  return isUnusable && notice("warn", advice);
}

/**
 * @param {Schema<"CardSet">} set
 * @param {System} system
 */
async function editSet(set, system) {
  const path = { id: system.id, set: set.id };
  const load = async () => {
    const { value, tag } = await getTagged("/systems/{id}/sets/{set}", { path });
    return { value: { ...detailsOf(value), released_on: value.released_on }, tag };
  };
  const stored = await load();
  return openDialog("Set details", (close) =>
    publishingForm({
      noun: "set",
      stored,
      start: stored.value,
      draw: (values) => {
        const details = detailFields(values, set, { canHide: set.id.includes("~") });
        const release = h("input", { type: "date", name: "/released_on", value: values.released_on ?? "" });
        return {
          elements: [
            details.elements,
            field("Release date", release, "Until then its new cards are spoilers."),
          ],
          id: details.id,
          read: () => ({ ...details.read(), released_on: release.value || null }),
        };
      },
      load,
      save: (_, body, headers) =>
        api.patch("/systems/{id}/sets/{set}", { path, body, headers }).then(() => close()),
      urlAfter: () => systemUrl(system.id),
    }),
  );
}

/**
 * @param {Schema<"CardSet">} set
 * @param {System} system
 * @param {boolean} isOwn
 */
function setRecord(set, system, isOwn) {
  const path = { id: system.id, set: set.id };
  const url = systemUrl(system.id);
  const download = async () =>
    saveResponse(await fetchApi("GET", "/systems/{id}/sets/{set}/sheet", { path }));
  return {
    title: [
      h("a", { href: withQuery("/cards", { system: system.id, set: set.id }) }, h("b", set.name)),
      badges(set),
    ],
    about: [plural(set.card_count, "card"), releaseWords(set), byline(set)].filter(Boolean).join(" · "),
    actions: [
      isOwn &&
        h("a.button.small", { href: withQuery(`${url}/upload`, { set: set.id }) }, "Upload a new sheet"),
      isOwn &&
        h(
          "a.button.small",
          { href: withQuery(`${url}/art`, { set: set.id }), "aria-label": `Art of ${set.name}` },
          "Art",
        ),
      iconButton("print", `Print ${set.name}`, () =>
        showPrinting(set.name, "/systems/{id}/sets/{set}/print.pdf", { path }, system),
      ),
      iconButton("download", `Download ${set.name} as a sheet`, download),
      isOwn && [
        iconButton("edit", `Edit the details of ${set.name}`, () => editSet(set, system)),
        iconButton("trash", `Delete ${set.name}`, () =>
          confirmDeletion(set.name, () => api.delete("/systems/{id}/sets/{set}", { path }), url),
        ),
      ],
    ],
  };
}

/**
 * @param {Format} format
 * @param {boolean} isOwn
 */
function formatRecord(format, isOwn) {
  const { id, name, rules, system } = format;
  const remove = () =>
    confirmDeletion(name, () => api.delete("/formats/{id}", { path: { id } }), systemUrl(system));
  const editor = (/** @type {object} */ query) => withQuery(`${systemUrl(system)}/format`, query);
  return {
    title: [h("b", name), badges(format)],
    about: `${plural(rules.length, "rule")}${format.extends ? ` on top of ${format.extends}` : ""} · ${byline(format)}`,
    actions: [
      h("a.button.small", { href: withQuery("/build", { format: id }) }, "Build a deck"),
      isOwn
        ? [
            h("a.button.small", { href: editor({ id }), "aria-label": `Edit ${name}` }, "Edit"),
            iconButton("trash", `Delete ${name}`, remove),
          ]
        : h("a.button.small", { href: editor({ extends: id }), "aria-label": `Extend ${name}` }, "Extend"),
    ],
  };
}
