// Lets the user say what encoding a file is in, by how it reads in each.

import { h } from "../core/dom.js";
import { button } from "./controls.js";
import { notice } from "./states.js";

/** WHATWG labels, each with the languages that use it. */
const ENCODINGS = {
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "koi8-r": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  "windows-1258": "Vietnamese",
  "windows-874": "Thai",
  macintosh: "Western European, on a Mac",
  shift_jis: "Japanese",
  "euc-jp": "Japanese",
  gb18030: "Simplified Chinese",
  big5: "Traditional Chinese",
  "euc-kr": "Korean",
};
const WIDE_ENCODINGS = { "utf-16le": "Unicode", "utf-16be": "Unicode" };
const PREVIEW_LINES = 2;
const PREVIEW_CHARACTERS = 80;
const NEWLINE = 0x0a;

/**
 * Offers each encoding that the file decodes in, with the lines that tell them apart.
 * @param {Blob} file
 * @param {(charset: string) => unknown} onChosen
 */
export async function encodingChoice(file, onChosen) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const isWide = bytes.subarray(0, 1024).includes(0);
  const sample = isWide ? bytes.subarray(0, 4096) : sampleOf(bytes);
  const rows = Object.entries(isWide ? WIDE_ENCODINGS : ENCODINGS).map(([charset, languages]) => {
    const text = decode(sample, charset);
    return (
      text !== null &&
      h(
        "li",
        h("div.grow", h("small", `${languages} (${charset})`), h("p.preview", previewOf(text))),
        button("Use this", () => onChosen(charset), {
          class: "small",
          "aria-label": `Read it as ${charset}`,
        }),
      )
    );
  });
  return [
    notice(
      "warn",
      "This file is not UTF-8. Choose the encoding in which it reads right, or save it again as UTF-8.",
    ),
    h("ul.plain.records.encodings", { "aria-label": "Encodings" }, rows),
  ];
}

/**
 * Some kilobytes, from the start of the first line that is not ASCII.
 * @param {Uint8Array} bytes
 */
function sampleOf(bytes) {
  const firstNonAscii = bytes.findIndex((byte) => byte > 0x7f);
  const start = bytes.lastIndexOf(NEWLINE, Math.max(firstNonAscii, 0)) + 1;
  return bytes.subarray(start, start + 65_536);
}

/**
 * @param {Uint8Array} bytes
 * @param {string} charset
 */
function decode(bytes, charset) {
  try {
    // As a stream, since the sample may end within a character.
    return new TextDecoder(charset, { fatal: true }).decode(bytes, { stream: true });
  } catch {
    return null;
  }
}

/** @param {string} text */
function previewOf(text) {
  const lines = text.split(/[\r\n]+/);
  const nonAscii = lines.filter((line) => /\P{ASCII}/u.test(line));
  /** @param {string} line */
  const excerpt = (line) => {
    const start = Math.max(line.search(/\P{ASCII}/u) - PREVIEW_CHARACTERS / 4, 0);
    return line.slice(start, start + PREVIEW_CHARACTERS);
  };
  return (nonAscii.length ? nonAscii : lines).slice(0, PREVIEW_LINES).map(excerpt).join("\n");
}
