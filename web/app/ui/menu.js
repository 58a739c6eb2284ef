import { fill, h, uniqueId } from "../core/dom.js";
import { icon } from "./icons.js";

/** @typedef {[icon: import("./icons.js").IconName, label: string, run: () => unknown]} MenuItem */

/**
 * A button that drops a list of actions.
 * @param {string} label
 * @param {() => (MenuItem | false | null)[]} items Asked for each time that it opens.
 */
export function menu(label, items) {
  const list = h("div.menu", { id: uniqueId(), popover: "auto", role: "group", "aria-label": label });
  const opener = h(
    "button.square",
    { type: "button", popovertarget: list.id, "aria-label": label, title: label },
    icon("more"),
  );
  /** @param {MenuItem} item */
  const draw = ([symbol, text, run]) => {
    const onclick = () => {
      list.hidePopover();
      return run();
    };
    return h("button.quiet", { type: "button", onclick }, icon(symbol), text);
  };
  opener.addEventListener("click", () => {
    const { bottom, right } = opener.getBoundingClientRect();
    list.style.inset = `${bottom + scrollY + 4}px ${document.documentElement.clientWidth - right}px auto auto`;
    fill(
      list,
      items().map((item) => item && draw(item)),
    );
  });
  return [opener, list];
}
