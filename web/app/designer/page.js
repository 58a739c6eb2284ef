import { getAll } from "../core/api.js";
import { listMemberships, listSystems } from "../core/catalogue.js";
import { h } from "../core/dom.js";
import { reload, setTitle } from "../core/router.js";
import { onUserChange, username } from "../core/session.js";
import { acceptDrops, fileButton } from "../ui/files.js";
import { icon } from "../ui/icons.js";
import { panel, records } from "../ui/records.js";
import { roleBadges } from "./members.js";
import { badges, systemUrl } from "./parts.js";
import { startGameFrom } from "./sheet/handover.js";

/** @param {Visit} visit */
export default async function designerPage({ signal }) {
  setTitle("Design");
  onUserChange(reload, signal);
  const user = username();
  const [listed, memberships, archived] = await Promise.all([
    listSystems(),
    listMemberships(),
    user ? getAll("/systems", { query: { archived: true }, signal }) : [],
  ]);
  const membershipOf = (/** @type {System} */ { id }) => memberships.find(({ system }) => system === id);
  const isOwn = (/** @type {System} */ system) =>
    user !== null && (system.owner === user || membershipOf(system));
  /** @param {System} system */
  const record = (system) => ({
    title: [
      h("a", { href: systemUrl(system.id) }, h("b", system.name)),
      badges(system),
      roleBadges(membershipOf(system)),
    ],
    about: system.description,
  });
  const steps = [
    ["Drop your sheet", "Its columns become your game's card types and attributes, which you can correct."],
    [
      "Keep it up to date",
      "Upload it again after each edit. You see what would change before anything does.",
    ],
    ["Write a format", "Deck sizes, copy limits, budgets and bans. The deck editor then enforces them."],
  ];
  const page = h(
    "div.page.narrow",
    h(
      "header",
      h("h1", "Design"),
      h("p.muted", "Give your own card game a catalogue, card pictures and a deck editor."),
    ),
    h(
      "ol.plain.steps",
      steps.map(([title, text]) => h("li", h("b", title), h("small", text))),
    ),
    h(
      "div.drop-zone",
      h("b", "Drop a spreadsheet here"),
      fileButton("Choose a file", startGameFrom),
      h("small", "Excel, CSV, TSV or JSON, as it is. Nothing is stored until you have looked it over."),
    ),
    panel(
      "Your games",
      h("a.button", { href: "/designer/new" }, icon("plus"), "New game"),
      records([...listed.filter(isOwn), ...archived].map(record), "You have none yet."),
    ),
    panel(
      "Other games",
      h("small", "Add fan sets and formats of your own"),
      records(listed.filter((system) => !isOwn(system)).map(record), "There are none."),
    ),
  );
  return acceptDrops(page, startGameFrom);
}
