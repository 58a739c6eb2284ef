import { byId, h } from "../core/dom.js";

const SHOWN_MS = 5000;

/**
 * @param {string} message
 * @param {{ tone?: "good" | "bad", action?: { label: string, run: () => void }, signal?: AbortSignal }} [options]
 *   `signal` removes the action's button when the user leaves the page.
 */
export function toast(message, { tone = "good", action, signal } = {}) {
  const tray = byId("toasts");
  const onclick = () => {
    note.remove();
    action?.run();
  };
  const note = h(
    "div.toast",
    { class: tone },
    h("span", message),
    action && h("button", { onclick }, action.label),
  );
  const control = note.querySelector("button");
  if (signal?.aborted) control?.remove();
  signal?.addEventListener("abort", () => control?.remove());
  // Reopening the popover puts it above any open dialog.
  tray.togglePopover(false);
  tray.togglePopover(true);
  tray.append(note);
  if (tray.childElementCount > 3) tray.firstElementChild?.remove();
  setTimeout(() => note.remove(), action || tone === "bad" ? 2 * SHOWN_MS : SHOWN_MS);
}

/** @param {Error} error */
export function toastError(error) {
  toast(error.message, { tone: "bad" });
}
