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
 * @param {(file: File, all: File[]) => unknown} onFile
 * @param {Props} [props] For the input, such as `multiple` and `accept`.
 */
export function fileButton(label, onFile, props) {
  const onchange = () => {
    const files = [...(input.files ?? [])];
    // Choosing the same file again, after editing it, must count as a change.
    input.value = "";
    if (files[0]) onFile(files[0], files);
  };
  const input = h("input", { type: "file", hidden: true, onchange, ...props });
  return [button([icon("upload"), label], () => input.click()), input];
}

/**
 * Lets a file be dropped on an element, which has the class `dropping` while one is over it.
 * @template {HTMLElement} Target
 * @param {Target} target
 * @param {(file: File, all: File[]) => unknown} onFile
 */
export function acceptDrops(target, onFile) {
  target.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    target.classList.add("dropping");
  });
  target.addEventListener("dragleave", () => target.classList.remove("dropping"));
  target.addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    target.classList.remove("dropping");
    // A target within this one may have taken the drop.
    if (!files[0] || event.defaultPrevented) return;
    event.preventDefault();
    onFile(files[0], files);
  });
  return target;
}
