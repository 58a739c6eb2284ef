import { h } from "../core/dom.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

/**
 * Saves a response as a file, under the name that the server gave it.
 * @param {Response} response
 * @param {string} [fallbackName]
 */
export async function saveResponse(response, fallbackName = "download") {
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const [, encoded] = /filename\*=UTF-8''([^;]+)/.exec(disposition) ?? [];
  const [, plain = fallbackName] = /filename="([^"]+)"/.exec(disposition) ?? [];
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: encoded ? decodeURIComponent(encoded) : plain }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} label
 * @param {(file: File) => unknown} onFile
 */
export function fileButton(label, onFile) {
  const onchange = () => {
    const [file] = input.files ?? [];
    // Choosing the same file again, after editing it, must count as a change.
    input.value = "";
    if (file) onFile(file);
  };
  const input = h("input", { type: "file", hidden: true, onchange });
  return [button([icon("upload"), label], () => input.click()), input];
}

/**
 * Lets a file be dropped on an element, which has the class `dropping` while one is over it.
 * @template {HTMLElement} Target
 * @param {Target} target
 * @param {(file: File) => unknown} onFile
 */
export function acceptDrops(target, onFile) {
  target.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    target.classList.add("dropping");
  });
  target.addEventListener("dragleave", () => target.classList.remove("dropping"));
  target.addEventListener("drop", (event) => {
    const [file] = event.dataTransfer?.files ?? [];
    target.classList.remove("dropping");
    if (!file) return;
    event.preventDefault();
    onFile(file);
  });
  return target;
}
