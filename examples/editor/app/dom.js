/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * Makes an element. Text among the children stays text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function h(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * Replaces a list's items if they differ, and keeps the focus on the control with the same label.
 * @param {string} id
 * @param {HTMLElement[]} items
 */
export function fill(id, items) {
  const list = byId(id);
  const shown = [...list.children];
  if (shown.length === items.length && shown.every((item, index) => item.isEqualNode(items[index]))) return;
  const focused = list.contains(document.activeElement) && document.activeElement?.ariaLabel;
  list.replaceChildren(...items);
  const successor = [...list.querySelectorAll("[aria-label]")].find(({ ariaLabel }) => ariaLabel === focused);
  if (successor instanceof HTMLElement) successor.focus();
}
