// Carries a file from the page that it was dropped on to the page that makes a game of it.

import { navigate } from "../../core/router.js";

/** @type {File | null} */
let waiting = null;

/** @param {File} file */
export function startGameFrom(file) {
  waiting = file;
  return navigate("/designer/sheet");
}

export function takeWaitingFile() {
  const file = waiting;
  waiting = null;
  return file;
}
