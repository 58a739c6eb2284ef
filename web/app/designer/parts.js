// What the designer's pages share.

import { forgetCatalogue } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { navigate, setTitle } from "../core/router.js";
import { caption } from "../core/text.js";
import { dropGuards } from "../core/unsaved.js";
import { button, field, iconButton } from "../ui/controls.js";
import { confirmAction } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { withAccount } from "../ui/sign-in.js";
import { toast } from "../ui/toast.js";
import { visibilitySelect } from "../ui/visibility.js";

/** @typedef {{ name: string, description: string, visibility: Schema<"Visibility">, archived: boolean }} Details */

export const NEEDS_ACCOUNT = "What you publish belongs to your account.";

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

/** @param {Pick<Details, "visibility" | "archived">} details */
export function badges({ visibility, archived }) {
  return [
    visibility !== "public" && h("span.badge", caption(visibility)),
    archived && h("span.badge.warn", "Archived"),
  ];
}

/**
 * Changes the catalogue, and then shows a page.
 * @param {() => Promise<unknown>} write
 * @param {string} done
 * @param {string} url
 */
export function publish(write, done, url) {
  return withAccount({ reason: NEEDS_ACCOUNT }, async () => {
    await write();
    forgetCatalogue();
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
 * @param {{ id: string, name: string } | null | undefined} existing Its id is fixed.
 * @param {string[]} taken Ids that a new one must not have, since saving would replace their owners.
 */
export function identityFields(existing, taken) {
  const name = h("input", { name: "/name", required: true, maxlength: 200, value: existing?.name });
  const id = h("input", {
    required: true,
    pattern: "[a-z0-9\\-]+",
    value: existing?.id,
    readonly: Boolean(existing),
  });
  let follows = !existing;
  const check = () => {
    const isTaken = !existing && taken.some((other) => other.replace(/^.*~/, "") === id.value);
    id.setCustomValidity(isTaken ? "This id is in use. Choose another." : "");
  };
  name.addEventListener("input", () => {
    if (follows)
      id.value =
        name.value
          .normalize("NFKD")
          .toLowerCase()
          .replace(/[\p{M}']/gu, "")
          .match(/[a-z0-9]+/g)
          ?.join("-") ?? "";
    check();
  });
  id.addEventListener("input", () => {
    follows = false;
    check();
  });
  const hint = existing
    ? "It cannot change."
    : "Lower-case letters, digits and hyphens. It cannot change later.";
  return { id, name, element: h("div.columns", field("Name", name), field("Id", id, hint)) };
}

/**
 * The fields that systems, sets and formats have in common.
 * @param {(Details & { id: string }) | null | undefined} existing
 * @param {{ taken?: string[], canHide?: boolean }} [options]
 */
export function detailFields(existing, { taken = [], canHide = true } = {}) {
  const identity = identityFields(existing, taken);
  const description = h("textarea", { name: "/description", rows: 2, value: existing?.description });
  const archived = h("input", { type: "checkbox", checked: existing?.archived });
  let visibility = existing?.visibility ?? "private";
  return {
    elements: [
      identity.element,
      field("Description", description),
      canHide &&
        field(
          "Who can see it",
          visibilitySelect(visibility, (chosen) => (visibility = chosen)),
        ),
      existing &&
        h("label.choice", archived, "Archived: left out of lists, while decks that use it keep working"),
    ],
    id: () => identity.id.value,
    read: () => ({
      name: identity.name.value,
      description: description.value,
      visibility,
      archived: archived.checked,
    }),
  };
}

/**
 * A list that the user adds to and removes from. Its controls change the items in place.
 * @template Item
 * @param {string} noun
 * @param {Item[]} items
 * @param {() => Item} create
 * @param {(item: Item, index: number, redraw: () => void) => Child} draw
 */
export function editableList(noun, items, create, draw) {
  const list = h("ol.plain.editable", { class: `of-${noun}` });
  const add = button(
    [icon("plus"), `Add ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`],
    () => {
      items.push(create());
      redraw();
      /** @type {HTMLElement | null | undefined} */ (
        list.lastElementChild?.querySelector("input, select")
      )?.focus();
    },
    { class: "small" },
  );
  function redraw() {
    const rows = items.map((item, index) => {
      const label = `${noun} ${index + 1}`;
      const remove = () => {
        items.splice(index, 1);
        redraw();
        add.focus();
      };
      return h(
        "li",
        h("fieldset", { "aria-label": caption(label) }, draw(item, index, redraw)),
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
