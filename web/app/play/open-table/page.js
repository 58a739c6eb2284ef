// The page of a game at an open table: the board, with the turn above it and the log and chat beside it.

import { api } from "../../core/api.js";
import { getSystem } from "../../core/catalogue.js";
import { fill, h, loadStyles } from "../../core/dom.js";
import { navigate, reload, setTitle } from "../../core/router.js";
import { button, iconButton, segments } from "../../ui/controls.js";
import { confirmAction } from "../../ui/dialog.js";
import { errorState, loadingState } from "../../ui/states.js";
import { GameCards } from "../game/cards.js";
import { gameLog } from "../game/log.js";
import { resultPanel } from "../game/result.js";
import { waitingRoom } from "../game/waiting-room.js";
import { inboxBadge } from "../inbox/alerts.js";
import { ownSeats, seatName } from "../seats.js";
import { KEYS } from "./commands/shared.js";
import { TableControls } from "./controls.js";
import { askWinners, showHelp } from "./dialogs.js";
import { playerOf } from "./model.js";
import { OPEN_TABLE } from "./offer.js";
import { proposalBanner } from "./proposal.js";
import { TableSession } from "./session.js";

/** @import { GameClock } from "../game/clock.js" */
/** @import { Scene, View } from "./model.js" */

const LONGEST_MESSAGE = 500;

/**
 * @param {Schema<"Game">} game
 * @param {GameClock} clock
 * @param {AbortSignal} signal
 */
export async function openTablePage(game, clock, signal) {
  // Players keep a game whose system has been hidden from them or deleted.
  const [system] = await Promise.all([
    getSystem(game.system).catch(() => null),
    loadStyles("play/open-table/page"),
  ]);
  signal.throwIfAborted();
  return new OpenTablePage(game, system?.name ?? game.system, clock, signal).element;
}

/**
 * Fills an element only when what it shows has changed, so that its buttons last from a press to its release.
 * @param {HTMLElement} element
 * @param {unknown} inputs
 * @param {() => Child} content
 */
function refill(element, inputs, content) {
  if (element.dataset.shows !== (element.dataset.shows = JSON.stringify(inputs))) fill(element, content());
}

class OpenTablePage {
  #title;
  #clock;
  #signal;
  #cards;
  #session;
  /** @type {TableControls | undefined} */
  #controls;
  /** Whether the game was running while this page was open. */
  #wasLive = false;
  #log = gameLog();
  #turn = h("div.turn");
  #seatSwitch = h("div.row");
  #offline = h("span.badge.bad", { role: "status", hidden: true }, "Reconnecting…");
  #banner = h("div.banner");
  #floor = h("div.table-floor", loadingState());
  #latest = h("span.truncate");
  #message = h("input.grow", {
    "aria-label": "Chat",
    placeholder: "Say something",
    maxlength: LONGEST_MESSAGE,
    autocomplete: "off",
  });
  #chat = h("form.row.chat", { onsubmit: (event) => this.#say(event) }, this.#message, h("button", "Send"));
  #side;

  /**
   * @param {Schema<"Game">} game
   * @param {string} title
   * @param {GameClock} clock
   * @param {AbortSignal} signal
   */
  constructor(game, title, clock, signal) {
    this.#title = title;
    this.#clock = clock;
    this.#signal = signal;
    this.#cards = new GameCards(game, signal);
    /** @type {import("./session.js").Listener} */
    const listener = {
      onChange: () => this.#show(),
      onConnection: (isOnline) => void (this.#offline.hidden = isOnline),
      onError: (error) => fill(this.#floor, errorState(error, reload)),
    };
    this.#session = new TableSession(game, listener, signal);
    this.#session.follow(game.seat);
    this.#message.addEventListener("keydown", ({ key }) => key === "Escape" && this.#message.blur());
    const closeLog = button("Back to the table", () => this.#toggleLog(false), { class: "close-log" });
    this.#side = h("aside", closeLog, this.#log.element, this.#chat);
    const back = { href: "/play", "aria-label": "Back to the lobby" };
    this.element = h(
      "div.open-table",
      h(
        "header",
        h("a.button.small.quiet", back, "‹", inboxBadge({ except: game.id, signal })),
        h("h1.truncate", title),
        this.#turn,
        clock.element,
        this.#offline,
        this.#seatSwitch,
        iconButton("help", "How the table works", showHelp, { class: "quiet small square" }),
      ),
      h(
        "button.ticker",
        { type: "button", onclick: () => this.#toggleLog(true) },
        this.#latest,
        h("b", "Log and chat"),
      ),
      h("div.table-main", this.#banner, this.#floor),
      this.#side,
    );
  }

  #show() {
    const { game, view, log, deadline } = this.#session;
    const isUp = game.seat !== null && game.to_act.includes(game.seat);
    setTitle(isUp ? `Your turn · ${this.#title}` : this.#title);
    this.element.classList.toggle("in-play", Boolean(view));
    this.#clock.set(game.version, deadline);
    this.#chat.hidden = game.seat === null || game.status !== "active";
    this.#showBanner(view);
    this.#showSeatSwitch();
    if (view) this.#draw(view, log);
    else if (game.status === "waiting") this.#showWaitingRoom();
    else fill(this.#floor);
    if (this.#wasLive && game.result?.reason === "restarted" && game.seat !== null) this.#restart();
    this.#wasLive = game.status === "active";
  }

  async #showWaitingRoom() {
    const { game } = this.#session;
    const room = await waitingRoom(game, OPEN_TABLE, () => this.#session.follow());
    if (this.#session.game === game) fill(this.#floor, room);
  }

  /**
   * @param {View} view
   * @param {Schema<"LogEntry">[]} log
   */
  #draw(view, log) {
    const { game } = this.#session;
    const { seat } = game;
    const mayAct = game.status === "active" && seat !== null && !playerOf(view, seat).has_left;
    /** @type {Scene} */
    const scene = { view, seat, mayAct, who: (other) => seatName(game, other) };
    if (!this.#controls) {
      /** @type {import("./controls.js").Host} */
      const host = {
        cards: this.#cards,
        act: (action) => this.#session.act(action),
        gameCommands: () => this.#gameCommands(),
      };
      this.#controls = new TableControls(scene, host, this.#signal);
      fill(this.#floor, this.#controls.element);
      this.#side.prepend(this.#controls.closeUp);
    }
    const { board } = this.#controls;
    const ids = view.places.flatMap(({ cards }) => cards.flatMap(({ card }) => card ?? []));
    // The board does not wait for a card that is new to this seat, and is drawn again once that has its name.
    this.#cards.fetchMissing(ids, seat)?.then(() => board.show(board.scene));
    board.show(scene);
    this.#showTurn(scene);
    this.#log.show(log);
    this.#latest.textContent = log.at(-1)?.text ?? "";
  }

  /** @param {Scene} scene */
  #showTurn({ view: { turn, phases }, seat, who, mayAct }) {
    const isOwn = turn.seat === seat;
    /** @type {(name: string, phase: number) => Child} */
    const phaseButton = (name, phase) => {
      const onclick = () => this.#session.act({ type: "set_phase", phase });
      return h(
        "button",
        {
          type: "button",
          "aria-pressed": phase === turn.phase,
          "data-key": name,
          disabled: !mayAct,
          onclick,
        },
        name,
      );
    };
    refill(this.#turn, [turn, seat, mayAct], () => [
      h(
        "span.whose-turn.truncate",
        { class: `colour-${turn.seat}` },
        `Turn ${turn.number}: `,
        h("b", isOwn ? "yours" : who(turn.seat)),
      ),
      phases.length > 0 &&
        h("div.segments.phases", { role: "group", "aria-label": "Phases" }, phases.map(phaseButton)),
      mayAct &&
        isOwn &&
        button("End turn", () => this.#session.act({ type: "pass_turn" }), { class: "small primary" }),
      seat === null && h("span.badge.info", "Watching"),
    ]);
  }

  #showSeatSwitch() {
    const { game } = this.#session;
    /** @type {[string, string][]} */
    const seats = game.view ? ownSeats(game).map((seat) => [String(seat), `Seat ${seat}`]) : [];
    const follow = (/** @type {string} */ seat) => this.#session.follow(Number(seat));
    refill(
      this.#seatSwitch,
      [seats, game.seat],
      () => seats.length > 1 && segments("Your seats", seats, String(game.seat), follow),
    );
  }

  /** @param {View | null} view */
  #showBanner(view) {
    const { game, log } = this.#session;
    const proposal = game.result ? null : view?.proposal;
    /** @param {import("../game/replay.js").ReplayPosition} position */
    const onReplay = ({ frame, log }) => this.#draw(/** @type {View} */ (frame.view), log);
    refill(this.#banner, [game.result, game.seat, proposal, proposal && log.length], () => [
      resultPanel(game, { cards: this.#cards, isCooperative: false, onReplay }, this.#signal),
      proposal && proposalBanner(proposal, this.#session),
    ]);
  }

  /** @returns {import("./commands/shared.js").Commands} */
  #gameCommands() {
    const scene = this.#controls?.board.scene;
    const end = async () => {
      const winners = scene && (await askWinners(scene));
      if (winners) await this.#session.act({ type: "propose_result", winners });
    };
    const concede = async () =>
      (await confirmAction("Concede?", "You lose this game. Any others play on.", "Concede")) &&
      this.#session.act({ type: "resign" });
    const chat = () => {
      this.#toggleLog(true);
      this.#message.focus();
    };
    const ending = [
      { label: "End the game…", run: end },
      { label: "Restart with the latest cards", run: () => this.#session.act({ type: "propose_restart" }) },
      { label: "Concede", run: concede },
    ];
    return [
      [
        !this.#chat.hidden && { label: "Chat", key: KEYS.chat, run: chat },
        { label: "How the table works", key: KEYS.help, run: showHelp },
      ],
      scene?.mayAct ? ending : [],
    ];
  }

  /** Every player has agreed, so each page takes its seat at the next game. */
  async #restart() {
    const next = await api.post("/games/{id}/rematch", {
      path: { id: this.#session.game.id },
      body: {},
      signal: this.#signal,
    });
    await navigate(`/games/${next.id}`);
  }

  /** @param {boolean} isShown On a narrow screen the log covers the board. */
  #toggleLog(isShown) {
    this.element.classList.toggle("shows-log", isShown);
  }

  /** @param {Event} event */
  async #say(event) {
    event.preventDefault();
    const message = this.#message.value.trim();
    this.#message.value = "";
    if (message && !(await this.#session.act({ type: "chat", message }))) this.#message.value ||= message;
  }
}
