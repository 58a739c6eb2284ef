// The API's refusals, in words for a person. The API writes them for programmers, with JSON pointers and backticks.

import { caption } from "./text.js";

/** A refusal by the API, or with status 0 a failure to reach it. `problem` is the answer as it was sent. */
export class ApiError extends Error {
  /** @param {Pick<Schema<"Problem">, "status" | "code" | "detail"> & Partial<Schema<"Problem">>} problem */
  constructor(problem) {
    const faults = problem.errors ?? [];
    super(faults.length ? faults.slice(0, 3).map(describeFault).join(" ") : plainWords(problem.detail));
    this.status = problem.status;
    this.code = problem.code;
    this.problem = problem;
  }
}

/**
 * A message of the API's, with quotation marks for its backticks.
 * @param {string} message
 */
export function plainWords(message) {
  return message.replace(/`([^`]*)`/g, "“$1”").replace(/ \(at position \d+\)/, "");
}

/**
 * A fault with its location, for when no field can show it: `/rules/0/max` reads "Rule 1, max".
 * @param {Schema<"FieldError">} fault
 */
export function describeFault({ pointer, message }) {
  const place = pointer
    .replace(/s?\/(\d+)(?=\/|$)/g, (_, index) => ` ${Number(index) + 1}`)
    .split("/")
    .filter(Boolean)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"))
    .join(", ");
  return place ? `${caption(place)}: ${plainWords(message)}` : plainWords(message);
}
