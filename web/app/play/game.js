// The page of one game, whatever its system.

import { api, isRefusal } from "../core/api.js";
import { getFormat, getSystem } from "../core/catalogue.js";
import { fill, h } from "../core/dom.js";
import { reload, setTitle } from "../core/router.js";
import { hasLapsed, lastUsername, onUserChange, username } from "../core/session.js";
import { button, iconButton, segments } from "../ui/controls.js";
import { confirmAction, openDialog } from "../ui/dialog.js";
import { signInWall } from "../ui/sign-in.js";
import { errorState, loadingState } from "../ui/states.js";
import { GameCards } from "./game/cards.js";
import { GameClock } from "./game/clock.js";
import { LiveGame, NO_MOVES } from "./game/live.js";
import { gameLog } from "./game/log.js";
import { resultPanel } from "./game/result.js";
import { waitingRoom } from "./game/waiting-room.js";
import { inboxBadge } from "./inbox/alerts.js";
import { setOpenGame } from "./inbox/feed.js";
import { ownSeats, seatName, seatNames } from "./seats.js";
import { loadTable } from "./table/contract.js";
import { Stage } from "./table/stage.js";

/** @import { State } from "./game/live.js" */

const KEYS =
  "Whatever is lit in gold can be picked, and any other card opens when you press it. The arrow keys go round what is lit, Enter picks, and Escape starts again.";

/** @param {Visit} visit */
export default async function gamePage({ params: { id = "" }, signal }) {
  const game = await api.get("/games/{id}", { path: { id }, signal }).catch((error) => {
    if (username() || !isRefusal(error, 404, "not_a_member")) throw error;
  });
  // Shown as a spectator, a player would wait for a turn that never seems to come.
  if (hasLapsed() && (!game || game.seats.some(({ user }) => user === lastUsername())))
    return signInWall("Your sign-in has ended. A game goes on meanwhile, and so does its clock.", signal);
  if (!game) return signInWall("If there is a game at this address, it is private.", signal);
  onUserChange(reload, signal);
  // Made at once, since it measures from the moment that the game was read.
  const clock = new GameClock(game, signal);
  setOpenGame(id, signal);
  if (game.engine === "open-table")
    return (await import("./open-table/page.js")).openTablePage(game, clock, signal);
  const [system, table, format] = await Promise.all([
    getSystem(game.system),
    loadTable(game.system),
    // The format may be a private one of the table's creator.
    game.format ? getFormat(game.format).catch(() => null) : null,
  ]);
  signal.throwIfAborted();
  const title = format && format.name !== system.name ? `${system.name}: ${format.name}` : system.name;
  return new GamePage(game, { system, table, title }, clock, signal).element;
}

class GamePage {
  #setting;
  #signal;
  #cards;
  #live;
  #stage;
  #clock;
  #log = gameLog();
  #progress = h("span.muted.progress");
  #goal = h("p.goal");
  #offline = h("span.badge.bad", { role: "status", hidden: true }, "Reconnecting…");
  #controls = h("div.row");
  #seatSwitch = h("div.seat-switch");
  #result = h("div");
  #floor = h("div", loadingState());

  /**
   * @param {Schema<"Game">} game
   * @param {{ system: Schema<"System">, table: import("./table/contract.js").AnyTable, title: string }} setting
   * @param {GameClock} clock
   * @param {AbortSignal} signal
   */
  constructor(game, setting, clock, signal) {
    this.#setting = setting;
    this.#signal = signal;
    this.#cards = new GameCards(game, signal);
    this.#clock = clock;
    /** @type {import("./table/stage.js").Host} */
    const host = { cards: this.#cards, post: (action) => this.#live.act(action), openLog: this.#log.open };
    this.#stage = new Stage(setting.table, host, signal);
    /** @type {import("./game/live.js").Listener} */
    const listener = {
      onState: (state, current) => this.#show(state, current),
      onConnection: (isOnline) => void (this.#offline.hidden = isOnline),
      onError: (error) => fill(this.#floor, errorState(error, reload)),
    };
    this.#live = new LiveGame(game, this.#isCooperative, listener, signal);
    this.#live.follow();
    this.element = h(
      "div.game",
      h(
        "header.stack.tight",
        h(
          "a.button.small.quiet.back",
          { href: "/play", "aria-label": "Back to the lobby" },
          "‹",
          inboxBadge({ except: game.id, signal }),
        ),
        h("h1", setting.title),
        h("div.row.game-status", this.#progress, this.#clock.element, this.#offline),
        this.#goal,
        this.#controls,
        this.#seatSwitch,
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
    const { table, title } = this.#setting;
    const room = game.status === "waiting" && (await waitingRoom(game, table, () => this.#live.follow()));
    if (game.view) await this.#cards.load([game.view, log, moves], game.seat);
    signal.throwIfAborted();
    const isUp = game.seat !== null && game.to_act.includes(game.seat);
    const waiting = `Waiting for ${seatNames(game, game.to_act)}${moves.items.length ? ". You may help." : "…"}`;
    setTitle(isUp ? `Your move · ${title}` : title);
    this.element.classList.toggle("at-table", Boolean(game.view));
    this.#clock.set(game.version, deadline);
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
    if (!this.#floor.contains(this.#stage.element)) fill(this.#floor, this.#stage.element);
    fill(this.#progress, this.#setting.table.progress(view));
    fill(this.#goal, this.#setting.table.goal(view));
    this.#stage.show({ view, seat, who, toAct: to_act, events, moves, idle });
  }

  /** @param {Schema<"Game">} game */
  #showControls(game) {
    const { table } = this.#setting;
    const own = ownSeats(game);
    const resign = async () => {
      const cost = this.#isCooperative ? "The whole team loses." : "You lose this game.";
      if (await confirmAction("Resign?", cost, "Resign")) await this.#live.resign();
    };
    const help = () =>
      openDialog("How to play", () => [
        h("p", h("b", game.view ? table.goal(game.view) : table.pitch)),
        table.primer.map(([heading, text]) => h("section", h("h3", heading), h("p", text))),
        h("p.muted", KEYS),
      ]);
    /** @type {[string, string][]} */
    const seats = own.map((seat) => [String(seat), `Seat ${seat}`]);
    const switcher = segments("Your seats", seats, String(game.seat), (seat) =>
      this.#live.follow(Number(seat)),
    );
    for (const choice of switcher.children) choice.setAttribute("data-key", String(choice.textContent));
    fill(this.#seatSwitch, own.length > 1 && game.view && switcher);
    fill(
      this.#controls,
      game.seat === null && game.view && h("span.badge.info", "Watching"),
      button("How to play", help, { class: "small wide-only", "data-key": "help" }),
      iconButton("help", "How to play", help, { class: "small square narrow-only", "data-key": "help icon" }),
      game.seat !== null &&
        game.status === "active" &&
        button("Resign", resign, { class: "small", "data-key": "resign" }),
    );
  }

  /** @param {Schema<"Game">} game */
  #resultOf(game) {
    /** @param {import("./game/replay.js").ReplayPosition} position */
    const onReplay = ({ frame: { view, to_act }, log, place }) => {
      this.#log.show(log);
      this.#draw({ ...game, view, to_act }, log, NO_MOVES, `${place}. ${log.at(-1)?.text ?? ""}`);
    };
    return resultPanel(
      game,
      { cards: this.#cards, isCooperative: this.#isCooperative, onReplay },
      this.#signal,
    );
  }
}
