// Signing in happens in a dialog over the page, which therefore keeps its state.

import { api, isRefusal } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { reload } from "../core/router.js";
import { lastUsername, onUserChange, startSession, username } from "../core/session.js";
import { button, field, form, segments } from "./controls.js";
import { openDialog } from "./dialog.js";
import { emptyState } from "./states.js";

/** @typedef {{ reason?: string, register?: boolean }} Prompt `register` starts on "New account". */

/** @type {Promise<unknown> | null} */
let asking = null;

/**
 * Resolves to whether the user is signed in, having asked them to if they were not.
 * @param {Prompt} [prompt]
 */
export async function signIn(prompt = {}) {
  if (!username()) {
    asking ??= openDialog("Welcome aboard", (close) => credentials(prompt, close)).finally(
      () => (asking = null),
    );
    await asking;
  }
  return username() !== null;
}

/**
 * Does work that needs an account, and asks again if the sign-in turns out to have ended.
 * @template T
 * @param {Prompt} prompt
 * @param {() => Promise<T>} work
 * @returns {Promise<T | undefined>} Undefined if the user declined.
 */
export async function withAccount(prompt, work) {
  if (!(await signIn(prompt))) return undefined;
  try {
    return await work();
  } catch (error) {
    if (!isRefusal(error, 401)) throw error;
    return (await signIn({ reason: "Your sign-in has ended. Sign in again to carry on." }))
      ? work()
      : undefined;
  }
}

/**
 * A prompt in place of a page that needs an account. The page is built again after signing in.
 * @param {string} reason
 * @param {AbortSignal} signal
 */
export function signInWall(reason, signal) {
  onUserChange(reload, signal);
  return emptyState(
    "Sign in first",
    reason,
    button("Sign in or register", () => signIn(), { class: "primary" }),
  );
}

/**
 * @param {Prompt} prompt
 * @param {() => void} close
 */
function credentials({ reason, register }, close) {
  const name = h("input", {
    name: "/username",
    required: true,
    autofocus: true,
    autocomplete: "username",
    autocapitalize: "none",
  });
  const password = h("input", { name: "/password", type: "password", required: true });
  const hint = h("span");
  const submit = h("button.primary");
  name.value = lastUsername() ?? "";
  let isNew = Boolean(register) && !name.value;

  /** @param {boolean} registers */
  const choose = (registers) => {
    isNew = registers;
    password.autocomplete = isNew ? "new-password" : "current-password";
    fill(
      hint,
      isNew && "At least 8 characters. No email address is needed, so a lost password cannot be reset.",
    );
    fill(submit, isNew ? "Create account" : "Sign in");
  };
  const enter = async () => {
    const body = { username: name.value.trim().toLowerCase(), password: password.value };
    startSession(body.username, await api.post(isNew ? "/auth/register" : "/auth/login", { body }));
    close();
  };
  choose(isNew);
  /** @type {[string, string][]} */
  const kinds = [
    ["old", "I have an account"],
    ["new", "New account"],
  ];
  return [
    reason && h("p.muted", reason),
    segments("Account", kinds, isNew ? "new" : "old", (kind) => choose(kind === "new")),
    form(enter, field("Username", name), field("Password", password, hint), submit),
  ];
}
