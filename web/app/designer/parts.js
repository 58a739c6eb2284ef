// What the designer's pages share.

import { ApiError } from "../core/api.js";
import { clearCatalogueCache } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { navigate, setTitle } from "../core/router.js";
import { caption } from "../core/text.js";
import { dropGuards } from "../core/unsaved.js";
import { redrawPictures } from "../ui/card-picture.js";
import { button, field, iconButton } from "../ui/controls.js";
import { confirmAction } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { withAccount } from "../ui/sign-in.js";
import { toast } from "../ui/toast.js";
import { takenDownNotice, visibilityBadge, visibilitySelect } from "../ui/visibility.js";

/** @typedef {{ name: string, description: string, visibility: Schema<"Visibility">, archived: boolean }} Details */

export const NEEDS_ACCOUNT = "What you publish belongs to your account.";

/** @type {Details} */
export const NO_DETAILS = { name: "", description: "", visibility: "private", archived: false };

/**
 * @param {Details} thing
 * @returns {Details}
 */
export const detailsOf = ({ name, description, visibility, archived }) => ({
  name,
  description,
  visibility,
  archived,
});

/**
 * The headers that make a write fail with 412 if it would replace something that the user has not seen.
 * @param {string | undefined} tag The `ETag` of what is being edited; none for something new.
 * @returns {Record<string, string>}
 */
export const precondition = (tag) => (tag ? { "If-Match": tag } : { "If-None-Match": "*" });

/** What a 412 means for something new. */
export function idInUse() {
  const detail = "This id is in use, perhaps by something archived. Choose another.";
  return new ApiError({ status: 412, code: "id_in_use", detail });
}

/** @param {string} id */
export const systemUrl = (id) => `/designer/systems/${id}`;

/**
 * @param {string} title
 * @param {System | null} system The game that the page lies under.
 * @param {Child} [actions]
 */
export function heading(title, system, actions) {
  setTitle(title);
  const trail = [
    h("a", { href: "/designer" }, "Design"),
    system && [" / ", h("a", { href: systemUrl(system.id) }, system.name)],
  ];
  return h(
    "header.page-head",
    h("div", h("nav.eyebrow.trail", { "aria-label": "Breadcrumbs" }, trail), h("h1", title)),
    h("div.row", actions),
  );
}

/** @param {Details & { taken_down?: boolean }} thing */
export function badges(thing) {
  return [visibilityBadge(thing), thing.archived && h("span.badge.warn", "Archived")];
}

/**
 * Changes the catalogue, and then shows a page.
 * @param {() => Promise<unknown>} write It gives false if the user backed out.
 * @param {string} done
 * @param {string} url
 */
export function publish(write, done, url) {
  return withAccount({ reason: NEEDS_ACCOUNT }, async () => {
    if ((await write()) === false) return;
    clearCatalogueCache();
    redrawPictures();
    dropGuards();
    toast(done);
    await navigate(url, { replace: url === location.pathname });
  });
}

/**
 * @param {string} name
 * @param {() => Promise<unknown>} remove
 * @param {string} url Where to go afterward.
 */
export async function confirmDeletion(name, remove, url) {
  const consequence = `“${name}” will be gone for good. What other people rely on can only be archived.`;
  if (await confirmAction("Delete it?", consequence, "Delete"))
    await publish(remove, `${name} is deleted.`, url);
}

/**
 * A name, and an id that follows it until the user writes their own.
 * @param {string} startName
 * @param {string | undefined} fixedId
 */
export function identityFields(startName, fixedId) {
  const name = h("input", { name: "/name", required: true, maxlength: 200, value: startName });
  const id = h("input", {
    name: "/id",
    "data-codes": "id_in_use id_retired id_taken",
    required: true,
    pattern: "[a-z0-9.\\-]+",
    value: fixedId,
    readonly: Boolean(fixedId),
  });
  let follows = !fixedId;
  const follow = () => {
    if (follows) id.value = slugOf(name.value);
  };
  name.addEventListener("input", follow);
  id.addEventListener("input", () => (follows = false));
  const hint = fixedId
    ? "It cannot change."
    : "Lower-case letters, digits and hyphens. It cannot change later.";
  return {
    id,
    name,
    element: h("div.columns", field("Name", name), field("Id", id, hint)),
    /** @param {string} text It is taken only if there is no name yet. */
    suggestName(text) {
      name.value ||= text;
      follow();
    },
  };
}

/** @param {string} name */
function slugOf(name) {
  const letters = name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}']/gu, "");
  return letters.match(/[a-z0-9]+/g)?.join("-") ?? "";
}

/**
 * The fields that systems, sets and formats have in common.
 * @param {Details} start
 * @param {{ id: string, name: string, taken_down?: boolean } | null | undefined} existing
 * @param {{ canHide?: boolean, sharingHint?: string }} [options]
 */
export function detailFields(start, existing, { canHide = true, sharingHint } = {}) {
  const identity = identityFields(start.name, existing?.id);
  const description = h("textarea", { name: "/description", rows: 2, value: start.description });
  const archived = h("input", { type: "checkbox", checked: start.archived });
  let { visibility } = start;
  const sharing = visibilitySelect(visibility, (chosen) => (visibility = chosen));
  sharing.name = "/visibility";
  return {
    elements: [
      identity.element,
      field("Description", description),
      takenDownNotice(existing) ?? (canHide && field("Who can see it", sharing, sharingHint)),
      existing &&
        h("label.choice", archived, "Archived: left out of lists, while decks that use it keep working"),
    ],
    id: () => identity.id.value,
    suggestName: identity.suggestName,
    /** @returns {Details} */
    read: () => ({
      name: identity.name.value,
      description: description.value,
      visibility,
      archived: archived.checked,
    }),
  };
}

/**
 * A list that the user adds to and removes from. Its controls change the items in place, and it fires `input`.
 * @template Item
 * @param {string} noun
 * @param {Item[]} items
 * @param {() => Item} create
 * @param {(item: Item, index: number) => Child} draw
 */
export function editableList(noun, items, create, draw) {
  const list = h("ol.plain.editable", { class: `of-${noun}` });
  const add = button(
    [icon("plus"), `Add ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`],
    () => {
      change(() => items.push(create()));
      /** @type {HTMLElement | null | undefined} */ (
        list.lastElementChild?.querySelector("input, select, textarea")
      )?.focus();
    },
    { class: "small" },
  );
  /** @param {() => unknown} edit */
  function change(edit) {
    edit();
    redraw();
    list.dispatchEvent(new Event("input", { bubbles: true }));
  }
  function redraw() {
    const rows = items.map((item, index) => {
      const label = `${noun} ${index + 1}`;
      const remove = () => {
        change(() => items.splice(index, 1));
        add.focus();
        const run = () => change(() => items.splice(index, 0, item));
        toast(`The ${noun} is removed.`, { action: { label: "Undo", run } });
      };
      return h(
        "li",
        h("fieldset", { "aria-label": caption(label) }, draw(item, index)),
        iconButton("close", `Remove ${label}`, remove),
      );
    });
    fill(list, rows);
  }
  redraw();
  return h("div.stack.tight", list, h("div", add));
}

/**
 * A field that reports its text as it is typed.
 * @param {string} label
 * @param {Props} props
 * @param {(text: string) => unknown} onText
 */
export function textField(label, props, onText) {
  const input = h("input", { autocapitalize: "none", spellcheck: "false", ...props });
  input.addEventListener("input", () => onText(input.value.trim()));
  return field(label, input);
}

/**
 * The name of one entry of a JSON object. Two entries of one name would silently become one, so that is refused.
 * @param {string} label
 * @param {string} pointer The object's.
 * @param {{ name: string }} entry
 * @param {{ name: string }[]} entries
 */
export function keyField(label, pointer, entry, entries) {
  const input = h("input", {
    required: true,
    value: entry.name,
    autocapitalize: "none",
    spellcheck: "false",
  });
  const read = () => {
    entry.name = input.value.trim();
    input.name = `${pointer}/${entry.name.replaceAll("~", "~0").replaceAll("/", "~1")}`;
    const isRepeated = entry.name && entries.some((other) => other !== entry && other.name === entry.name);
    input.setCustomValidity(isRepeated ? "Another has this name." : "");
  };
  input.addEventListener("input", read);
  // The other entry may be the one that gets a new name.
  queueMicrotask(() => input.closest("ol")?.addEventListener("input", read));
  read();
  return field(label, input);
}
