import { api, fetchApi } from "../core/api.js";
import { h } from "../core/dom.js";
import { navigate, setTitle } from "../core/router.js";
import { endSession, session, username } from "../core/session.js";
import { day } from "../core/text.js";
import { forgetOwnDrafts } from "../editor/stored.js";
import { button, field, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { saveResponse } from "../ui/files.js";
import { icon } from "../ui/icons.js";
import { panel } from "../ui/records.js";
import { signInWall } from "../ui/sign-in.js";
import { toast } from "../ui/toast.js";
import { appsPanel, pictureLinksPanel, tokensPanel } from "./grants.js";

/** @param {Visit} visit */
export default async function accountPage({ signal }) {
  setTitle("Account");
  // Asking may reveal that the sign-in has ended.
  const me =
    username() &&
    (await api.get("/me", { signal }).catch((error) => (username() ? Promise.reject(error) : null)));
  if (!me) return signInWall("An account keeps your decks, games and tokens.", signal);
  return h(
    "div.page.narrow",
    h(
      "header.page-head",
      h("div", h("h1", me.username), h("p.muted", `Aboard since ${day(me.created_at)}`)),
      h(
        "div.row",
        h("a.button", { href: "/decks?shelf=mine" }, "My decks"),
        h("a.button", { href: "/collection" }, "My collection"),
        h("a.button", { href: `/users/${me.username}` }, "My public page"),
        me.is_admin && h("a.button", { href: "/reports" }, "Reports"),
        button("Sign out", signOut),
      ),
    ),
    tokensPanel(signal),
    appsPanel(signal),
    pictureLinksPanel(signal),
    panel(
      "Password",
      button("Change the password", changePassword),
      h("p.muted", "Changing it signs you out everywhere else."),
    ),
    panel(
      "Your data",
      null,
      h(
        "p.muted",
        "The export holds your decks with their history, your games, likes, comments and collections, and all that you have published.",
      ),
      h("div.row.spread", exportButton(), button("Delete the account", deleteAccount, { class: "danger" })),
    ),
  );
}

function exportButton() {
  const download = async () => saveResponse(await fetchApi("GET", "/me/export"), "quarterdeck.json");
  return button([icon("download"), "Export everything"], download);
}

async function signOut() {
  // This device forgets the tokens even if the server cannot be told.
  await api.post("/auth/logout", { body: { refresh_token: session()?.refresh_token } }).finally(endSession);
}

/**
 * @param {string} name
 * @param {"current-password" | "new-password"} autocomplete
 */
const passwordInput = (name, autocomplete) =>
  h("input", { name, type: "password", required: true, autocomplete });

function changePassword() {
  const current = passwordInput("/current_password", "current-password");
  const next = passwordInput("/new_password", "new-password");
  current.autofocus = true;
  return openDialog("Change the password", (close) => {
    const submit = async () => {
      await api.post("/me/password", { body: { current_password: current.value, new_password: next.value } });
      close();
      toast("The password is changed.");
    };
    return form(
      submit,
      field("Current password", current),
      field("New password", next, "At least 8 characters."),
      h("button.primary", "Change it"),
    );
  });
}

function deleteAccount() {
  const password = passwordInput("/password", "current-password");
  return openDialog("Delete the account?", (close) => {
    const submit = async () => {
      await api.delete("/me", { body: { password: password.value } });
      close();
      forgetOwnDrafts();
      endSession();
      await navigate("/");
      toast("The account is deleted.");
    };
    return form(
      submit,
      h("p", "These go at once and for good:"),
      h(
        "ul",
        h("li", "your decks, with their history"),
        h("li", "the games, card sets and formats that you have published"),
        h("li", "your likes, comments and collections"),
        h("li", "your tokens and sign-ins"),
      ),
      h("p", "Only what other people's decks and games rely on stays."),
      h("div", exportButton()),
      field("Password", password),
      h("button.danger", "Delete it for good"),
    );
  });
}
