// JSON in the browser's local storage, which all tabs share. Where that is full or forbidden, values last as long
// as the page does.

const PREFIX = "quarterdeck.";

/** @type {Map<string, unknown>} */
const unstored = new Map();

/**
 * @param {string} key
 * @returns {any} Null if there is none.
 */
export function recall(key) {
  if (unstored.has(key)) return unstored.get(key);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value Null removes it.
 */
export function store(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}

export function storedKeys() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return [...new Set([...keys.map((key) => key.slice(PREFIX.length)), ...unstored.keys()])];
  } catch {
    return [...unstored.keys()];
  }
}

/**
 * @param {string} key
 * @param {() => void} listener Called when another tab changes the value.
 * @param {AbortSignal} [signal]
 */
export function onStored(key, listener, signal) {
  addEventListener("storage", (event) => (event.key ?? PREFIX + key) === PREFIX + key && listener(), {
    signal,
  });
}
