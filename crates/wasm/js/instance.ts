// Calls into the WebAssembly module. `src/lib.rs` is the other side.

import { QuarterdeckError } from "./error.js";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  call(nameLength: number, jsonLength: number, day: number): number;
  answer_length(): number;
}

const DAY_MS = 86_400_000;
const NO_FILE = new Uint8Array();
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const FORMS = ["NFC", "NFKC", "NFKD"];

/** One system, in a memory of its own that is freed when nothing refers to it. */
export class Instance {
  #exports!: Exports;

  static async load(module: WebAssembly.Module, bulk: string): Promise<Instance> {
    const instance = new Instance();
    const imports = { host: { normalize: instance.#normalize.bind(instance) } };
    instance.#exports = (await WebAssembly.instantiate(module, imports)).exports as unknown as Exports;
    instance.call("load", bulk);
    return instance;
  }

  call<Answer>(operation: string, json: string, file: Uint8Array = NO_FILE): Answer {
    const { reserve, call, answer_length } = this.#exports;
    const text = encoder.encode(operation + json);
    const request = this.#bytesAt(reserve(text.length + file.length), text.length + file.length);
    request.set(text);
    request.set(file, text.length);
    const address = call(operation.length, text.length - operation.length, Math.floor(Date.now() / DAY_MS));
    const answer = JSON.parse(decoder.decode(this.#bytesAt(address, answer_length())));
    if ("Err" in answer) throw new QuarterdeckError(answer.Err);
    return answer.Ok;
  }

  /** For `stand-ins/unicode-normalization`. */
  #normalize(form: number, address: number, length: number, out: number, capacity: number): number {
    const result = encoder.encode(decoder.decode(this.#bytesAt(address, length)).normalize(FORMS[form]));
    if (result.length <= capacity) this.#bytesAt(out, capacity).set(result);
    return result.length;
  }

  /** An address comes as a signed number. The view is good only until the memory next grows. */
  #bytesAt(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#exports.memory.buffer, address >>> 0, length);
  }
}
