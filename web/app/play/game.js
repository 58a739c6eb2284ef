// The page of one game, whatever its system.

import { api, isRefusal, randomKey } from "../core/api.js";
import { getFormat, getSystem } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { navigate, reload, setTitle } from "../core/router.js";
import { onUserChange, username } from "../core/session.js";
import { button, segments } from "../ui/controls.js";
import { confirmAction, openDialog } from "../ui/dialog.js";
import { signInWall } from "../ui/sign-in.js";
import { errorState, loadingState } from "../ui/states.js";
import { CardShelf } from "./cards.js";
import { gameClock } from "./game/clock.js";
import { LiveGame, NO_MOVES } from "./game/live.js";
import { gameLog } from "./game/log.js";
import { replaySlider } from "./game/replay.js";
import { waitingRoom } from "./game/waiting-room.js";
import { ending, outcome, ownSeats, seatName, seatNames } from "./seats.js";
import { loadTable } from "./table/contract.js";
import { Stage } from "./table/stage.js";

/** @import { State } from "./game/live.js" */

/** @param {Visit} visit */
export default async function gamePage({ params: { id = "" }, signal }) {
  const game = await api.get("/games/{id}", { path: { id }, signal }).catch((error) => {
    if (username() || !isRefusal(error, 404)) throw error;
  });
  if (!game) return signInWall("If there is a game at this address, it is private.", signal);
  onUserChange(reload, signal);
  const [system, table, shelf, format] = await Promise.all([
    getSystem(game.system),
    loadTable(game.system),
    CardShelf.of(game.system),
    // The format may be a private one of the table's creator.
    game.format ? getFormat(game.format).catch(() => null) : null,
  ]);
  signal.throwIfAborted();
  const title = format && format.name !== system.name ? `${system.name}: ${format.name}` : system.name;
  return new GamePage(game, { system, table, shelf, title }, signal).element;
}

class GamePage {
  #setting;
  #live;
  #stage;
  #clock;
  #log = gameLog();
  #progress = h("span.muted");
  #offline = h("span.badge.bad", { role: "status", hidden: true }, "Reconnecting…");
  #controls = h("div.row");
  #result = h("div");
  #floor = h("div", loadingState());

  /**
   * @param {Schema<"Game">} game
   * @param {{ system: Schema<"System">, table: import("./table/contract.js").AnyTable, shelf: CardShelf, title: string }} setting
   * @param {AbortSignal} signal
   */
  constructor(game, setting, signal) {
    this.#setting = setting;
    this.#clock = gameClock(signal);
    this.#stage = new Stage(setting.table, (action) => this.#live.act(action));
    /** @type {import("./game/live.js").Listener} */
    const listener = {
      onState: (state, current) => this.#show(state, current),
      onLink: (isOnline) => void (this.#offline.hidden = isOnline),
      onError: (error) => fill(this.#floor, errorState(error, reload)),
    };
    this.#live = new LiveGame(game, this.#isCooperative, listener, signal);
    this.#live.follow();
    this.element = h(
      "div.game",
      h(
        "header.stack.tight",
        h("h1", setting.title),
        h("div.row", this.#progress, this.#clock.element, this.#offline),
        this.#controls,
      ),
      h("div.floor", this.#result, this.#floor),
      h("aside", this.#stage.closeUp, this.#log.element),
    );
  }

  get #isCooperative() {
    return Boolean(this.#setting.system.play?.cooperative);
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async #show({ game, log, moves, deadline }, signal) {
    const { table, shelf, title } = this.#setting;
    const room = game.status === "waiting" && (await waitingRoom(game, table, () => this.#live.follow()));
    await shelf.stock(game.view);
    signal.throwIfAborted();
    const isUp = game.seat !== null && game.to_act.includes(game.seat);
    const waiting = `Waiting for ${seatNames(game, game.to_act)}${moves.items.length ? ". You may help." : "…"}`;
    setTitle(isUp ? `Your move · ${title}` : title);
    this.#clock.set(deadline);
    this.#showControls(game);
    fill(this.#result, this.#resultOf(game));
    this.#log.show(log);
    if (!game.view) return fill(this.#floor, room);
    this.#draw(game, log, moves, game.result ? "The game is over." : isUp ? null : waiting);
  }

  /**
   * @param {Schema<"Game">} game
   * @param {State["log"]} events
   * @param {State["moves"]} moves
   * @param {string | null} idle
   */
  #draw(game, events, moves, idle) {
    const { view, seat, to_act } = game;
    const who = (/** @type {number} */ other) => seatName(game, other);
    const position = { view, side: seat ?? 0, card: this.#setting.shelf.get, who };
    if (!this.#floor.contains(this.#stage.element)) fill(this.#floor, this.#stage.element);
    fill(this.#progress, this.#setting.table.progress(view));
    this.#stage.show({ position, seat, toAct: to_act, events, moves, idle });
  }

  /** @param {Schema<"Game">} game */
  #showControls(game) {
    const own = ownSeats(game);
    const resign = async () => {
      const cost = this.#isCooperative ? "The whole team loses." : "You lose this game.";
      if (await confirmAction("Resign?", cost, "Resign")) await this.#live.act({ type: "resign" });
    };
    const primer = this.#setting.table.primer.map((text) => h("p", text));
    const keys =
      "Whatever is lit in gold can be picked. The arrow keys go round it, Enter picks, and Escape starts again.";
    const help = () => openDialog("How to play", () => [primer, h("p.muted", keys)]);
    /** @type {[string, string][]} */
    const seats = own.map((seat) => [String(seat), `Seat ${seat}`]);
    const switcher = segments("Your seats", seats, String(game.seat), (seat) =>
      this.#live.follow(Number(seat)),
    );
    for (const choice of switcher.children) choice.setAttribute("data-key", String(choice.textContent));
    fill(
      this.#controls,
      own.length > 1 && game.view && switcher,
      game.seat === null && game.view && h("span.badge.info", "Watching"),
      button("How to play", help, { class: "small", "data-key": "help" }),
      game.seat !== null &&
        game.status === "active" &&
        button("Resign", resign, { class: "small", "data-key": "resign" }),
    );
  }

  /** @param {Schema<"Game">} game */
  #resultOf(game) {
    if (!game.result) return null;
    const { title, tone } = outcome(game, this.#isCooperative);
    const rematch = async () => {
      const headers = { "Idempotency-Key": randomKey() };
      const next = await api.post("/games/{id}/rematch", { path: { id: game.id }, body: {}, headers });
      await navigate(`/games/${next.id}`);
    };
    const replay = button("Replay", async () => {
      const slider = await replaySlider(game, async ({ frame: { view, to_act }, log, place }) => {
        await this.#setting.shelf.stock(view);
        this.#log.show(log);
        this.#draw({ ...game, view, to_act }, log, NO_MOVES, `${place}. ${log.at(-1)?.text ?? ""}`);
      });
      replay.replaceWith(slider);
      slider.querySelector("input")?.focus();
    });
    return h(
      "section.result.row",
      { class: tone, "aria-label": "Result" },
      h("div", { role: "status" }, h("h2", title), h("small", `${ending(game.result.reason)}.`)),
      game.view && replay,
      game.view && game.seat !== null && button("Rematch", rematch, { class: "primary" }),
      h("a.button", { href: "/play" }, "Lobby"),
    );
  }
}
