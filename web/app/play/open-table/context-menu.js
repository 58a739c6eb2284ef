// A menu at the pointer. On a narrow screen it is a sheet at the bottom.

import { fill, h } from "../../core/dom.js";
import { tidy } from "./commands/shared.js";

/** @import { Command, Commands } from "./commands/shared.js" */

const MARGIN = 8;

export class ContextMenu {
  // Not an `auto` popover, which the release of the press that opened it would dismiss.
  element = h("div.table-menu", {
    popover: "manual",
    role: "menu",
    onkeydown: (event) => this.#onKey(event),
  });
  #run;
  /** @type {Element | null} */
  #opener = null;

  /**
   * @param {(command: Command) => unknown} run
   * @param {AbortSignal} signal
   */
  constructor(run, signal) {
    this.#run = run;
    /** @param {Event} event */
    const dismiss = ({ target }) => target instanceof Node && !this.element.contains(target) && this.close();
    addEventListener("pointerdown", dismiss, { signal, capture: true });
  }

  get isOpen() {
    return this.element.matches(":popover-open");
  }

  /**
   * @param {string} title
   * @param {Commands} commands
   * @param {{ x: number, y: number }} point
   */
  open(title, commands, { x, y }) {
    const groups = tidy(commands);
    if (!groups.length) return;
    if (!this.isOpen) this.#opener = document.activeElement;
    this.element.ariaLabel = title;
    fill(
      this.element,
      h("h3.truncate", title),
      h(
        "div.groups",
        groups.map((group) =>
          h(
            "div",
            { role: "group" },
            group.map((command) => this.#item(command)),
          ),
        ),
      ),
    );
    this.element.togglePopover(true);
    const { width, height } = this.element.getBoundingClientRect();
    this.element.style.setProperty(
      "--left",
      `${Math.max(MARGIN, Math.min(x, innerWidth - width - MARGIN))}px`,
    );
    this.element.style.setProperty(
      "--top",
      `${Math.max(MARGIN, Math.min(y, innerHeight - height - MARGIN))}px`,
    );
    this.#items()[0]?.focus({ preventScroll: true });
  }

  close() {
    if (!this.isOpen) return;
    this.element.hidePopover();
    if (this.#opener instanceof HTMLElement) this.#opener.focus({ preventScroll: true });
  }

  /** @param {Command} command */
  #item(command) {
    const { label, key } = command;
    const onclick = () => {
      this.close();
      return this.#run(command);
    };
    const props = { type: "button", role: "menuitem", "aria-keyshortcuts": key, onclick };
    return h(
      "button.quiet",
      props,
      h("span.truncate", label),
      key && h("kbd", { "aria-hidden": true }, key.toUpperCase()),
    );
  }

  #items() {
    return [...this.element.querySelectorAll("button")];
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const items = this.#items();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const shortcut = items.find((item) => item.ariaKeyShortcuts === event.key.toLowerCase());
    event.stopPropagation();
    if (step) items.at((items.findIndex((item) => item === event.target) + step) % items.length)?.focus();
    else if (["Escape", "Tab"].includes(event.key)) this.close();
    else if (shortcut && !event.ctrlKey && !event.metaKey) shortcut.click();
    else return;
    event.preventDefault();
  }
}
