// Has bots play one deck against another, many times.

import { api, withQuery } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { navigate, reload, setTitle } from "../core/router.js";
import { onUserChange, username } from "../core/session.js";
import { ago, percent, plural } from "../core/text.js";
import { field, form, select } from "../ui/controls.js";
import { signInWall, withAccount } from "../ui/sign-in.js";
import { deferred, emptyState } from "../ui/states.js";
import { deckField, deckOffers, opposingDeck, playableFormats } from "./decks.js";
import { matchup, simulationPanel } from "./playtest/run.js";
import { BOTS } from "./seats.js";

const SIZES = [20, 100, 400, 1000];

/** @param {Visit} visit */
export default async function playtestPage({ query, signal }) {
  setTitle("Play-test");
  const id = query.get("deck");
  const shown = query.get("simulation");
  if (shown && !username()) return signInWall("A play-test is seen only by whoever ran it.", signal);
  const [deck, simulation] = await Promise.all([
    id ? api.get("/decks/{id}", { path: { id }, signal }) : null,
    shown ? api.get("/simulations/{id}", { path: { id: shown }, signal }) : null,
  ]);
  const formats = await playableFormats(deck?.format, simulation?.format);
  const setup = await setupForm(formats, deck, simulation);
  const history = deferred(() => earlierRuns(id, signal));
  // Signing in to start a run must not rebuild the form under it.
  onUserChange(() => setup.ariaBusy || reload(), signal);
  const intro =
    "Two bots play your deck against another, and you see how often it wins and which card to cut.";
  return h(
    "div.page",
    h("h1", "Play-test"),
    h(
      "div.playtest",
      h("section.panel", setup),
      simulation
        ? simulationPanel(simulation, history.refresh, signal)
        : h("div.panel", emptyState("Is it any good?", intro)),
      history,
    ),
  );
}

/**
 * @param {Schema<"Format">[]} formats
 * @param {Schema<"Deck"> | null} wanted
 * @param {Schema<"Simulation"> | null} last The run whose settings the form starts from.
 */
async function setupForm(formats, wanted, last) {
  const decks = h("div.stack");
  /** @type {HTMLSelectElement[]} */
  let seats = [];
  const chosen = () => formats.find(({ id }) => id === format.value);
  const showDecks = async () => {
    const asked = chosen();
    if (!asked) return;
    const offers = await deckOffers(asked, wanted);
    if (asked !== chosen()) return;
    /** @param {string | undefined} id */
    const ifSuited = (id) =>
      offers.find(({ deck, isLegal }) => deck.id === id && (isLegal !== false || deck.format === asked.id))
        ?.deck.id;
    const lastDecks = asked.id === last?.format ? last.seats.map(({ deck }) => deck?.id) : [];
    const own = ifSuited(lastDecks[0]) ?? ifSuited(wanted?.id) ?? offers[0]?.deck.id;
    const fields = [
      deckField("Your deck", asked, offers, own),
      deckField("Opposing deck", asked, offers, ifSuited(lastDecks[1]) ?? opposingDeck(offers, own)),
    ];
    seats = fields.map(({ select }) => select);
    fill(
      decks,
      fields.map(({ element }) => element),
    );
  };
  const format = select(
    formats.map(({ id, name }) => [id, name]),
    last?.format ?? wanted?.format,
    showDecks,
  );
  const impact = h("input", { type: "checkbox" });
  let wantsImpact = last?.impact || last?.seats[0]?.bot === "search" || !last;
  impact.addEventListener("change", () => (wantsImpact = impact.checked));
  const showImpact = () => {
    impact.disabled = bot.value === "search";
    impact.checked = wantsImpact && !impact.disabled;
  };
  const bot = select(BOTS, last?.seats[0]?.bot ?? "greedy", showImpact);
  showImpact();
  const games = select(
    SIZES.map((size) => [String(size), plural(size, "game")]),
    String(last?.games ?? 400),
  );
  const start = async () => {
    const body = {
      system: chosen()?.system ?? "",
      format: format.value,
      games: Number(games.value),
      impact: impact.checked,
      seats: seats.map(({ value }) => ({ deck: value, bot: /** @type {Schema<"Bot">} */ (bot.value) })),
    };
    const run = await withAccount({ reason: "Play-tests are kept with your account." }, () =>
      api.post("/simulations", { body }),
    );
    if (run) await navigate(withQuery("/playtest", { deck: wanted?.id, simulation: run.id }));
  };
  await showDecks();
  return form(
    start,
    field("Format", format),
    decks,
    field("Played by", bot, "The search bot plays best, but is too slow to measure each card."),
    field("Length", games),
    h("label.choice", impact, "Measure what each card does, which takes longer"),
    h("button.primary", "Run the play-test"),
  );
}

/**
 * @param {string | null} deck
 * @param {AbortSignal} signal
 */
async function earlierRuns(deck, signal) {
  const runs = username() ? (await api.get("/simulations", { query: { limit: 200 }, signal })).items : [];
  const lines = runs.map((run) => {
    const rate = run.status === "finished" && run.report?.win_rates[0];
    return h(
      "li",
      h(
        "a",
        { href: withQuery("/playtest", { deck, simulation: run.id }) },
        h(
          "span.grow",
          h("b", matchup(run)),
          h("small", `${plural(run.games, "game")} · ${ago(run.created_at)}`),
        ),
        h("span.badge", rate ? percent(rate.rate) : run.status),
      ),
    );
  });
  return runs.length > 0 && h("section.panel.game-list", h("h3", "Your play-tests"), h("ul.plain", lines));
}
