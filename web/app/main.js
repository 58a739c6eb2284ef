import { ApiError, isAbort } from "./core/api.js";
import { byId, fill, h } from "./core/dom.js";
import { reload, startRouter } from "./core/router.js";
import { endSession, hasLapsed, onUserChange, username } from "./core/session.js";
import { confirmLeaving, hasUnsaved } from "./core/unsaved.js";
import { startAlerts } from "./play/inbox/alerts.js";
import { ignoreRepeatedActivation } from "./ui/activation.js";
import { button } from "./ui/controls.js";
import { icon } from "./ui/icons.js";
import { signIn } from "./ui/sign-in.js";
import { notice } from "./ui/states.js";
import { toastError } from "./ui/toast.js";

const DECK_STYLES = ["cards/cards", "decks/decks"];
const COMMUNITY_STYLES = [...DECK_STYLES, "community/community"];
const EDITOR_STYLES = [...DECK_STYLES, "editor/editor"];
const DESIGNER_STYLES = ["decks/decks", "designer/designer"];

function showAccount() {
  const name = username();
  fill(
    byId("account"),
    name
      ? h("a", { href: "/account", "aria-label": `Account: ${name}` }, icon("user"), h("span.truncate", name))
      : h("button", { type: "button", onclick: () => signIn() }, "Sign in"),
  );
  fill(byId("lapsed"), hasLapsed() && lapseNotice());
}

function lapseNotice() {
  const stayOut = async () => (!hasUnsaved() || (await confirmLeaving())) && endSession();
  return notice(
    "warn",
    h(
      "div.row",
      h("span", "Your sign-in has ended, so you see only what a visitor sees."),
      button("Sign in again", () => signIn(), { class: "primary small" }),
      button("Stay signed out", stayOut, { class: "small" }),
    ),
  );
}

// An API error that no page catches becomes a toast. Any other error is a bug, and goes to the console.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof ApiError) toastError(event.reason);
  if (event.reason instanceof ApiError || isAbort(event.reason)) event.preventDefault();
});

onUserChange(({ hasLeft }) => {
  showAccount();
  // What one user saw must not stay on the screen for the next.
  if (hasLeft) reload();
});
showAccount();
ignoreRepeatedActivation();
startAlerts();

startRouter([
  { path: "/", page: "home/page", styles: ["home/home", "decks/decks"] },
  { path: "/cards", page: "cards/catalogue-page", styles: ["cards/cards"] },
  { path: "/cards/:id", page: "cards/card-page", styles: COMMUNITY_STYLES },
  { path: "/decks", page: "decks/browse-page", styles: COMMUNITY_STYLES },
  { path: "/decks/:id", page: "decks/deck-page", styles: COMMUNITY_STYLES },
  { path: "/decks/:id/print", page: "decks/print-page", styles: ["decks/print"] },
  { path: "/build/print", page: "decks/print-page", styles: ["decks/print"] },
  { path: "/build", page: "editor/page", styles: EDITOR_STYLES },
  { path: "/decks/:id/edit", page: "editor/page", styles: EDITOR_STYLES, section: "/build" },
  { path: "/formats/:id", page: "community/format-page", styles: COMMUNITY_STYLES, section: "/decks" },
  { path: "/users/:name", page: "community/author-page", styles: COMMUNITY_STYLES, section: "/decks" },
  { path: "/reports", page: "community/reports-page", styles: ["community/community"] },
  {
    path: "/collection",
    page: "collection/page",
    styles: [...DECK_STYLES, "collection/collection"],
    section: "/cards",
  },
  { path: "/designer", page: "designer/page", styles: DESIGNER_STYLES },
  { path: "/designer/new", page: "designer/definition-page", styles: DESIGNER_STYLES },
  { path: "/designer/sheet", page: "designer/sheet/new-game-page", styles: DESIGNER_STYLES },
  { path: "/designer/systems/:system", page: "designer/system-page", styles: DESIGNER_STYLES },
  { path: "/designer/systems/:system/definition", page: "designer/definition-page", styles: DESIGNER_STYLES },
  { path: "/designer/systems/:system/upload", page: "designer/upload-page", styles: DESIGNER_STYLES },
  {
    path: "/designer/systems/:system/art",
    page: "designer/art/page",
    styles: ["cards/cards", ...DESIGNER_STYLES, "designer/art/art"],
  },
  {
    path: "/designer/systems/:system/look",
    page: "designer/look-page",
    styles: ["cards/cards", ...DESIGNER_STYLES, "designer/art/art"],
  },
  { path: "/designer/systems/:system/table", page: "designer/table-page", styles: DESIGNER_STYLES },
  { path: "/designer/systems/:system/format", page: "designer/format/page", styles: DESIGNER_STYLES },
  { path: "/designer/systems/:system/effects", page: "designer/effects-page", styles: DESIGNER_STYLES },
  { path: "/account", page: "account/page" },
  { path: "/play", page: "play/lobby", styles: ["play/play"] },
  { path: "/games/:id", page: "play/game", styles: ["play/play"], section: "/play" },
  { path: "/playtest", page: "play/playtest", styles: ["play/play"], section: "/play" },
]);
