// The open deck and the card search. Every answer here comes from the package, and none from the server.

import { QuarterdeckError } from "quarterdeck-offline";
import { catalogue } from "./cards.js";
import { byId, fill, h } from "./dom.js";

/** @import { DeckEntry } from "quarterdeck-offline" */
/** @import { Content } from "./decks.js" */

/** The editor keeps its settings under a key of its own, and leaves other editors' keys alone. */
const META_KEY = "example-editor";

/** @param {DeckEntry} entry */
const nameOf = ({ card }) => catalogue.card(card)?.name ?? card;

/** @param {string[]} lines */
const items = (lines) => lines.map((line) => h("li", {}, line));

/**
 * Wires the controls, and gives the function that draws them.
 * @param {() => Content} current
 * @param {(changes: Partial<Content>) => void} edit
 */
export function startEditor(current, edit) {
  byId("name").onchange = () => edit({ name: byId("name").value.trim() || "New deck" });
  byId("format").onchange = () => edit({ format: byId("format").value });
  byId("grouped").onchange = () =>
    edit({ meta: { ...current().meta, [META_KEY]: byId("grouped").checked && "sorted" } });
  byId("search").oninput = drawCandidates;
  byId("repair").onclick = () => attempt(() => edit({ cards: catalogue.repair(current()).cards }));
  byId("export").onclick = () => attempt(exportFile);
  byId("import").onchange = () => attempt(importFile);

  /** @param {() => unknown} work */
  async function attempt(work) {
    fill("problems", []);
    try {
      await work();
    } catch (error) {
      if (!(error instanceof QuarterdeckError)) throw error;
      fill("problems", items([error.message]));
    }
  }

  function exportFile() {
    const { text, media_type, extension } = catalogue.export(current());
    const href = `data:${media_type},${encodeURIComponent(text)}`;
    h("a", { href, download: `${current().name}.${extension}` }).click();
  }

  async function importFile() {
    const [file] = byId("import").files ?? [];
    const bytes = new Uint8Array(await file.arrayBuffer());
    byId("import").value = "";
    const { cards, problems } = catalogue.import(bytes, { format: current().format });
    edit({ cards: [...current().cards, ...cards] });
    fill("problems", items(problems.map(({ line, message }) => `Line ${line}: ${message}`)));
  }

  /**
   * @param {number} index
   * @param {Partial<DeckEntry>} changes
   */
  function editEntry(index, changes) {
    const { cards } = current();
    edit({ cards: cards.with(index, { ...cards[index], ...changes }).filter(({ count }) => count > 0) });
  }

  /** @param {string} card */
  function add(card) {
    const { cards } = current();
    const index = cards.findIndex((entry) => entry.card === card && entry.count < 999);
    if (index < 0) edit({ cards: [...cards, { card, count: 1 }] });
    else editEntry(index, { count: cards[index].count + 1 });
  }

  /**
   * @param {DeckEntry} entry
   * @param {number} index
   */
  function drawEntry(entry, index) {
    const name = nameOf(entry);
    const count = h("input", {
      ariaLabel: `Copies of ${name}`,
      type: "number",
      min: "0",
      max: "999",
      defaultValue: String(entry.count),
    });
    count.addEventListener(
      "change",
      () => count.reportValidity() && editEntry(index, { count: Number(count.value) }),
    );
    const category = h("input", {
      ariaLabel: `Category of ${name}`,
      placeholder: "Category",
      maxLength: 200,
      defaultValue: entry.category ?? "",
    });
    category.addEventListener("change", () => editEntry(index, { category: category.value }));
    return h(
      "li",
      { id: `entry-${index}` },
      count,
      h("span", {}, name, entry.zone ? ` (${entry.zone})` : ""),
      category,
    );
  }

  function drawCandidates() {
    const { format, cards } = current();
    try {
      const page = catalogue.candidates({ format, cards, q: byId("search").value });
      const offers = page.items.map(({ id, name, text }) => {
        const button = h("button", { ariaLabel: `Add ${name}`, onclick: () => add(id) }, "Add");
        return h("li", { id }, h("span", {}, name, h("small", {}, text)), button);
      });
      fill("candidates", offers);
      byId("found").textContent = `Showing ${page.items.length} of ${page.total}`;
    } catch (error) {
      if (!(error instanceof QuarterdeckError)) throw error;
      byId("found").textContent = error.message;
    }
  }

  function drawVerdict() {
    // The download leaves out fans' formats.
    const isKnown = catalogue.formats.some(({ id }) => id === current().format);
    const verdict = isKnown ? catalogue.validate(current()) : undefined;
    byId("verdict").textContent = verdict ? (verdict.legal ? "Legal" : "Not legal yet") : "Unknown format";
    fill("violations", items(verdict?.violations.map(({ message }) => message) ?? []));
  }

  return function draw() {
    const { name, format, cards, meta } = current();
    if (document.activeElement !== byId("name")) byId("name").value = name;
    fill(
      "format",
      catalogue.formats.map(({ id, name }) => h("option", { value: id }, name)),
    );
    byId("format").value = format;
    byId("grouped").checked = meta[META_KEY] === "sorted";
    const entries = cards.map((entry, index) => ({ entry, index }));
    if (byId("grouped").checked)
      entries.sort((a, b) => (a.entry.category ?? "").localeCompare(b.entry.category ?? ""));
    fill(
      "entries",
      entries.map(({ entry, index }) => drawEntry(entry, index)),
    );
    drawVerdict();
    drawCandidates();
  };
}
