// The module reads only UTF-8. The runtime has the other encodings already, and their tables are large.

import { QuarterdeckError } from "./error.js";

const BYTE_ORDER_MARKS = { "utf-8": [0xef, 0xbb, 0xbf], "utf-16le": [0xff, 0xfe], "utf-16be": [0xfe, 0xff] };

/** As on the server, a byte-order mark overrides `charset`. */
export function asUtf8(file: string | Uint8Array, charset = "utf-8"): Uint8Array {
  if (typeof file === "string") return new TextEncoder().encode(file);
  const marks = Object.entries(BYTE_ORDER_MARKS);
  const [label] = marks.find(([, mark]) => mark.every((byte, index) => file[index] === byte)) ?? [charset];
  if (label === "utf-8") return file;
  try {
    return new TextEncoder().encode(new TextDecoder(label, { fatal: true }).decode(file));
  } catch (error) {
    throw new QuarterdeckError(
      error instanceof RangeError
        ? { code: "invalid_parameter", detail: `There is no encoding ${label}. Use a WHATWG label.` }
        : { code: "invalid_encoding", detail: `The file is not ${label} text. Save it as UTF-8.` },
    );
  }
}
