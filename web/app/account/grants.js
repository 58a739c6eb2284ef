// Personal tokens, the apps that act for the user, and links to private cards' pictures.

import { api, getAll } from "../core/api.js";
import { h } from "../core/dom.js";
import { day } from "../core/text.js";
import { button, copyField, field, form, select } from "../ui/controls.js";
import { confirmAction, openDialog } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { panel, records } from "../ui/records.js";
import { deferred, notice } from "../ui/states.js";

/** @type {[Schema<"Scope">, string][]} */
const SCOPES = [
  ["decks:read", "Read your decks"],
  ["decks:write", "Change your decks"],
  ["games:play", "Play your games"],
  ["catalogue:read", "Read your private cards and formats"],
  ["catalogue:write", "Publish cards and formats"],
];
const DAY_MS = 24 * 60 * 60 * 1000;

/** @param {AbortSignal} signal */
export function tokensPanel(signal) {
  const list = deferred(async () => {
    const tokens = await getAll("/tokens", { signal });
    const revoke = (/** @type {string} */ id) =>
      api.delete("/tokens/{id}", { path: { id } }).then(list.refresh);
    return records(
      tokens.map((token) => grant(token.name, token, revoke)),
      "A token lets a script of yours use the API as you. You have none.",
    );
  });
  return panel(
    "Personal tokens",
    button([icon("plus"), "New token"], () => newToken(list.refresh)),
    list,
  );
}

/** @param {AbortSignal} signal */
export function appsPanel(signal) {
  const list = deferred(async () => {
    const apps = await getAll("/me/apps", { signal });
    const revoke = (/** @type {string} */ id) =>
      api.delete("/me/apps/{id}", { path: { id } }).then(list.refresh);
    return records(
      apps.map((app) => grant(app.client_id, app, revoke)),
      "No other app has access to your account.",
    );
  });
  return panel("Granted apps", null, list);
}

/** @param {AbortSignal} signal */
export function pictureLinksPanel(signal) {
  /** @param {Schema<"PictureLinks">} links */
  const record = ({ system, created_at }) => {
    const consequence = `Decks of “${system}” that you have exported will lose their private cards' pictures.`;
    const revoke = async () => {
      if (!(await confirmAction("Revoke the links?", consequence, "Revoke"))) return;
      await api.delete("/me/picture-links/{system}", { path: { system } });
      await list.refresh();
    };
    return {
      title: h("b.truncate", system),
      about: `Since ${day(created_at)}`,
      actions: button("Revoke", revoke, {
        class: "danger small",
        "aria-label": `Revoke the links of ${system}`,
      }),
    };
  };
  const list = deferred(async () =>
    records(
      (await getAll("/me/picture-links", { signal })).map(record),
      "An export for Tabletop Simulator or Cockatrice links to your private cards' pictures. You have made none.",
    ),
  );
  return panel("Picture links", null, list);
}

/**
 * @param {string} name
 * @param {Omit<Schema<"PersonalToken">, "name">} grant
 * @param {(id: string) => Promise<void>} revoke
 */
function grant(name, { id, scopes, created_at, expires_at }, revoke) {
  const ask = async () =>
    (await confirmAction("Revoke access?", `“${name}” will stop working at once.`, "Revoke")) && revoke(id);
  return {
    title: [h("b.truncate", name), scopes.map((scope) => h("span.badge.info", scope))],
    about: `Since ${day(created_at)}${expires_at ? `, until ${day(expires_at)}` : ""}`,
    actions: button("Revoke", ask, { class: "danger small", "aria-label": `Revoke ${name}` }),
  };
}

/** @param {() => unknown} onCreated */
function newToken(onCreated) {
  const name = h("input", { name: "/name", required: true, maxlength: 200, autofocus: true });
  const boxes = SCOPES.map(([scope, label], index) => ({
    scope,
    label,
    box: h("input", { type: "checkbox", checked: index === 0 }),
  }));
  const days = select(
    [
      ["30", "30 days"],
      ["365", "A year"],
      ["", "Until it is revoked"],
    ],
    null,
  );
  const submit = async () => {
    const scopes = boxes.filter(({ box }) => box.checked).map(({ scope }) => scope);
    const expires_at = days.value
      ? new Date(Date.now() + Number(days.value) * DAY_MS).toISOString()
      : undefined;
    const { token } = await api.post("/tokens", { body: { name: name.value, scopes, expires_at } });
    const result = h(
      "div.stack",
      notice("warn", "Copy it now: it is shown only this once."),
      copyField("Token", token),
    );
    request.replaceWith(result);
    result.querySelector("button")?.focus();
    onCreated();
  };
  const request = form(
    submit,
    field("What it is for", name),
    h(
      "fieldset",
      { name: "/scopes" },
      h("legend", "It may"),
      boxes.map(({ box, label }) => h("label.choice", box, label)),
    ),
    field("It lasts", days),
    h("button.primary", "Create the token"),
  );
  return openDialog("New token", () => request);
}
