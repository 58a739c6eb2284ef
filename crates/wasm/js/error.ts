import type { Schema } from "./types.js";

type Details = Pick<Schema<"Problem">, "code" | "detail" | "errors" | "position" | "suggestion">;

/** A refusal, with the code and details that the server gives for the same request. */
export class QuarterdeckError extends Error {
  override readonly name = "QuarterdeckError";
  readonly code: string;
  /** The fields at fault. */
  readonly errors: Schema<"FieldError">[];
  /** With `invalid_query`: where the fault is, in characters from 0. */
  readonly position: number | undefined;
  /** The nearest match to something misspelt. */
  readonly suggestion: string | undefined;

  constructor({ code, detail, errors, position, suggestion }: Details) {
    super(detail);
    this.code = code;
    this.errors = errors ?? [];
    this.position = position ?? undefined;
    this.suggestion = suggestion ?? undefined;
  }
}
