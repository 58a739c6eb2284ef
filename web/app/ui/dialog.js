import { h, uniqueId } from "../core/dom.js";
import { button, iconButton } from "./controls.js";

/**
 * Opens a modal dialog. It resolves to what `close` was given, or to undefined if it was dismissed.
 * @template [T=void]
 * @param {string} title
 * @param {(close: (result?: T) => void) => Child} content
 * @param {{ wide?: boolean }} [options]
 * @returns {Promise<T | undefined>}
 */
export function openDialog(title, content, { wide = false } = {}) {
  return new Promise((resolve) => {
    const titleId = uniqueId();
    /** @param {T} [result] */
    const close = (result) => {
      removeEventListener("popstate", dismiss);
      dialog.close();
      dialog.remove();
      resolve(result);
    };
    const dismiss = () => close();
    /** @param {Event} event */
    const onclick = ({ target }) =>
      target instanceof Element && target.closest("a[href]:not([target])") && dismiss();
    const dialog = h(
      "dialog",
      { class: wide && "wide", "aria-labelledby": titleId, onclose: dismiss, onclick },
      h("header", h("h2", { id: titleId }, title), iconButton("close", "Close", dismiss)),
      h("div.stack", content(close)),
    );
    addEventListener("popstate", dismiss);
    document.body.append(dialog);
    dialog.showModal();
  });
}

/**
 * Asks before something that cannot be undone, or with `isSafe` before something that the user may not expect.
 * @param {string} title
 * @param {string} consequence
 * @param {string} verb
 * @param {{ isSafe?: boolean }} [options]
 */
export async function confirmAction(title, consequence, verb, { isSafe = false } = {}) {
  /** @param {(agreed?: boolean) => void} close */
  const content = (close) => [
    h("p", consequence),
    h(
      "div.row.end",
      button("Cancel", close),
      button(verb, () => close(true), { class: isSafe ? "primary" : "danger" }),
    ),
  ];
  return (await openDialog(title, content)) === true;
}
