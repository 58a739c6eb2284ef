// A set's art: uploading many pictures at once, and changing one card's.

import { api, ApiError, getAll } from "../../core/api.js";
import { clearCatalogueCache, getSystem } from "../../core/catalogue.js";
import { fill, h } from "../../core/dom.js";
import { username } from "../../core/session.js";
import { plural } from "../../core/text.js";
import { guardUnsaved } from "../../core/unsaved.js";
import { cardPicture, redrawPictures } from "../../ui/card-picture.js";
import { button, field, iconButton, segments, select } from "../../ui/controls.js";
import { confirmAction } from "../../ui/dialog.js";
import { acceptDrops, fileButton } from "../../ui/files.js";
import { signInWall } from "../../ui/sign-in.js";
import { notice } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { heading, NEEDS_ACCOUNT } from "../parts.js";
import { emptyReport, sendArt } from "./send.js";

const PICTURES = "image/png,image/jpeg,image/webp";
const PAGE_SIZE = 48;
const MOST_SKIPPED_SHOWN = 200;

/** @typedef {{ card: Card, face: "front" | "back", name: string, art?: Schema<"Art"> }} Side */

/** @param {Visit} visit */
export default async function artPage({ params: { system: id = "" }, query, signal }) {
  if (!username()) return signInWall(NEEDS_ACCOUNT, signal);
  const set = query.get("set") ?? "";
  const path = { id, set };
  const loadSides = async () =>
    (await getAll("/cards", { query: { system: id, q: `set:${set}` }, signal })).flatMap((card) =>
      sidesOf(card, set),
    );
  const [system, { name }] = await Promise.all([
    getSystem(id),
    api.get("/systems/{id}/sets/{set}", { path, signal }),
  ]);
  let sides = await loadSides();
  let shown = PAGE_SIZE;
  /** @type {"all" | "missing"} */
  let filter = "all";
  let isSending = false;

  const fit = select(
    [
      ["", "Tell by each picture's shape"],
      ["window", "Illustrations, to go in a frame"],
      ["card", "Whole cards, with their own text"],
    ],
    "",
  );
  const chosenFit = () => /** @type {Schema<"ArtFit"> | undefined} */ (fit.value || undefined);
  const outcome = h("div.stack");
  const summary = h("p.muted.grow", { role: "status" });
  const gallery = h("div.stack");

  /** @param {() => Promise<unknown>} write */
  async function change(write) {
    try {
      await write();
    } finally {
      clearCatalogueCache();
      redrawPictures();
      sides = await loadSides();
      draw();
    }
  }

  /** @param {File[]} files */
  async function sendMany(files) {
    if (isSending) return toast("Wait for this upload to end.", { tone: "bad" });
    const report = emptyReport();
    const bar = h("progress", { "aria-label": "Upload", max: 1 });
    const label = h("span");
    fill(outcome, h("div.panel.stack.tight", label, bar));
    isSending = true;
    await change(async () => {
      const failure = await sendArt(files, { path, fit: chosenFit(), signal }, report, (text, share) => {
        fill(label, text);
        bar.value = share;
      }).catch((error) => error);
      isSending = false;
      if (failure && !(failure instanceof ApiError)) throw failure;
      fill(outcome, failure && notice("bad", failure.message), reportView(report));
    });
  }

  /** @param {Side} side */
  function tile({ card, face, name, art }) {
    const target = { path: { id: card.id }, query: { set, face } };
    /** @param {File} body */
    const replace = (body) =>
      change(() => api.put("/cards/{id}/art", { ...target, query: { set, face, fit: chosenFit() }, body }));
    const remove = async () =>
      (await confirmAction("Remove the art?", `“${name}” will have a generated picture again.`, "Remove")) &&
      change(() => api.delete("/cards/{id}/art", target));
    const controls = h(
      "div.row",
      fileButton(art ? "Replace" : "Add art", replace, { accept: PICTURES }),
      art && iconButton("trash", `Remove the art of ${name}`, remove),
    );
    return acceptDrops(
      h("li.stack.tight", { "aria-label": name }, cardPicture({ ...card, name }, { set, face }), controls),
      replace,
    );
  }

  function draw() {
    const missing = sides.filter(({ art }) => !art);
    const listed = filter === "all" ? sides : missing;
    const showMore = () => {
      shown += PAGE_SIZE;
      draw();
    };
    fill(summary, `${sides.length - missing.length} of ${plural(sides.length, "card")} with art`);
    fill(
      gallery,
      h("ul.plain.card-pictures.art-tiles", listed.slice(0, shown).map(tile)),
      listed.length > shown && h("div.row", button("Show more", showMore, { "data-key": "more" })),
    );
  }

  const removeAll = async () =>
    (await confirmAction(
      "Remove all the art?",
      `Every picture of “${name}” will be gone for good.`,
      "Remove",
    )) && change(() => api.delete("/systems/{id}/sets/{set}/art", { path }));
  const filters = segments(
    "Cards shown",
    [
      ["all", "All"],
      ["missing", "Without art"],
    ],
    /** @type {"all" | "missing"} */ (filter),
    (chosen) => {
      filter = chosen;
      draw();
    },
  );
  const dropZone = h(
    "div.drop-zone",
    h("b", "Drop pictures or a ZIP here"),
    fileButton("Choose files", (_, files) => sendMany(files), { multiple: true, accept: `${PICTURES},.zip` }),
    h(
      "small",
      "PNG, JPEG or WebP, each named by its card's name, id or number. Or drop one picture on its card below.",
    ),
  );
  guardUnsaved(() => isSending, signal);
  draw();
  const page = h(
    "div.page",
    heading(`Art of ${name}`, system, button("Remove all the art", removeAll, { class: "quiet" })),
    h("div.panel.stack", field("The pictures are", fit), dropZone),
    outcome,
    h("div.row", summary, filters),
    gallery,
  );
  return acceptDrops(page, (_, files) => sendMany(files));
}

/**
 * @param {Card} card
 * @param {string} set
 * @returns {Side[]}
 */
function sidesOf(card, set) {
  const printing = card.printings.find((printing) => printing.set === set);
  /** @type {Side} */
  const front = { card, face: "front", name: card.name, art: printing?.art };
  return card.back ? [front, { card, face: "back", name: card.back.name, art: printing?.back_art }] : [front];
}

/** @param {Schema<"ArtReport">} report */
function reportView({ stored, whole_cards, unchanged, skipped }) {
  const fits = whole_cards > 0 ? `, ${whole_cards} of them as whole cards` : "";
  const reasons = skipped
    .slice(0, MOST_SKIPPED_SHOWN)
    .map(({ file, reason }) => h("li", h("code", file), ": ", reason));
  return [
    stored + unchanged > 0 &&
      notice(
        "good",
        `${plural(stored, "picture")} stored${fits}.`,
        unchanged > 0 && ` ${unchanged} unchanged.`,
      ),
    skipped.length > 0 &&
      notice("warn", `${plural(skipped.length, "file")} skipped:`, h("ul.skipped-files", reasons)),
  ];
}
