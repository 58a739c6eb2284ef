import { Catalogue } from "./catalogue.js";
import type { Bulk } from "./types.js";

export { Catalogue };
export { QuarterdeckError } from "./error.js";
export type * from "./types.js";

let compiled: WebAssembly.Module | undefined;

/** Loads the answer of `GET /systems/{id}/bulk`, or what `Catalogue.save` gave. Text is quicker than an object. */
export async function load(bulk: string | Bulk): Promise<Catalogue> {
  compiled ??= await WebAssembly.compileStreaming(fetch(new URL("quarterdeck.wasm", import.meta.url)));
  return Catalogue.from(compiled, bulk);
}
