// Follows one game from one seat, and makes that seat's moves.

import { api, getAll, isRefusal } from "../../core/api.js";
import { toast } from "../../ui/toast.js";
import { ownSeats } from "../seats.js";
import { pause, withRetries } from "../stream.js";
import { firstDeadline } from "./clock.js";
import { frames } from "./frames.js";

/**
 * @typedef {object} State
 * @property {Schema<"Game">} game
 * @property {Schema<"LogEntry">[]} log
 * @property {{ items: unknown[], templates: unknown[] }} moves
 * @property {string | null} deadline When the first running clock runs out.
 */

/**
 * @typedef {object} Listener
 * @property {(state: State, signal: AbortSignal) => Promise<void>} onState `signal` aborts once it is out of date.
 * @property {(isOnline: boolean) => void} onConnection
 * @property {(error: unknown) => void} onError The game can no longer be followed.
 */

export const NO_MOVES = { items: [], templates: [] };
/** A bot's moves are shown this far apart, so that they can be followed. */
const BOT_PACE_MS = 450;
/** How long the stream may take to confirm one's own move before it is given up for a new one. */
const ECHO_MS = 5000;

export class LiveGame {
  #game;
  #mayActOutOfTurn;
  #listener;
  #leaving;
  #following = new AbortController();
  /** Aborted when the next state has been shown. */
  #showing = new AbortController();
  /** Called when a move of the user's has been shown. */
  #onOwnMove = () => {};
  /** @type {Map<number | null, Schema<"LogEntry">[]>} */
  #logs = new Map();

  /**
   * @param {Schema<"Game">} game
   * @param {boolean} mayActOutOfTurn Whether a seat can have moves while the game does not wait for it.
   * @param {Listener} listener
   * @param {AbortSignal} leaving
   */
  constructor(game, mayActOutOfTurn, listener, leaving) {
    this.#game = game;
    this.#mayActOutOfTurn = mayActOutOfTurn;
    this.#listener = listener;
    this.#leaving = leaving;
  }

  /**
   * Reads the game afresh and follows it.
   * @param {number | null} [seat] By default, the user's first seat that the game waits for.
   */
  follow(seat) {
    this.#following.abort();
    this.#following = new AbortController();
    const signal = AbortSignal.any([this.#leaving, this.#following.signal]);
    this.#run(seat ?? undefined, signal).catch((error) => {
      if (!signal.aborted) this.#listener.onError(error);
    });
  }

  /**
   * Resolves once the move's outcome is on show.
   * @param {Schema<"GameAction">} action
   */
  async act(action) {
    // The stream may bring the outcome while the request's own answer hangs or is lost.
    const shown = new Promise((resolve) => (this.#onOwnMove = () => resolve(null)));
    await Promise.race([this.#move(action), shown]);
  }

  /** @param {Schema<"GameAction">} action */
  async #move(action) {
    try {
      await this.#post(action);
    } catch (error) {
      if (!isRefusal(error, "stale_version")) throw error;
      toast("The game had moved on, so that move was not made.", { tone: "bad" });
      this.follow(this.#game.seat);
    }
  }

  /** The server takes a resignation at any version, so a bot's move cannot make it stale. */
  resign() {
    return this.#move({ type: "resign" });
  }

  /** @param {Schema<"GameAction">} action */
  async #post(action) {
    const { id, seat, version } = this.#game;
    const moved = await api.post("/games/{id}/actions", { path: { id }, body: { version, action, seat } });
    const timeout = AbortSignal.any([this.#leaving, AbortSignal.timeout(ECHO_MS)]);
    while (this.#game.version < moved.version && !timeout.aborted)
      await pause(ECHO_MS, AbortSignal.any([timeout, this.#showing.signal]));
    if (this.#game.version < moved.version) this.follow();
  }

  /**
   * @param {number | undefined} seat
   * @param {AbortSignal} signal
   */
  async #run(seat, signal) {
    const { onConnection } = this.#listener;
    let { game, log } = await withRetries(() => this.#read(seat, signal), signal, onConnection);
    await this.#show(game, log, firstDeadline(game), signal);
    if (game.status === "finished") return;
    for await (const frame of frames(game, signal, onConnection)) {
      const { version, status, to_act, result, view, actor } = frame;
      const own = ownSeats(game).filter((held) => to_act.includes(held));
      // Frames do not say who has taken a seat, nor what another of the user's seats sees.
      if (game.status === "waiting" || (own.length && !own.includes(game.seat ?? -1))) return this.follow();
      if (actor !== null && game.seats[actor]?.bot && mayPause(game)) await pause(BOT_PACE_MS, signal);
      game = { ...game, version, status, to_act, result, view };
      log = [...log, ...frame.log];
      await this.#show(game, log, frame.deadline, signal);
      if (actor !== null && actor === game.seat) this.#onOwnMove();
    }
  }

  /**
   * @param {number | undefined} seat
   * @param {AbortSignal} signal
   */
  async #read(seat, signal) {
    const path = { id: this.#game.id };
    const game = await api.get("/games/{id}", { path, query: { seat }, signal });
    const known = this.#logs.get(game.seat) ?? [];
    const query = { seat: game.seat ?? undefined, after: known.at(-1)?.version };
    const news = await getAll("/games/{id}/log", { path, query, signal });
    return { game, log: [...known, ...news.filter(({ version }) => version <= game.version)] };
  }

  /**
   * @param {Schema<"Game">} game
   * @param {Schema<"LogEntry">[]} log
   * @param {string | null} deadline
   * @param {AbortSignal} signal
   */
  async #show(game, log, deadline, signal) {
    const { id, seat, status, to_act } = game;
    const mayAct = seat !== null && status === "active" && (this.#mayActOutOfTurn || to_act.includes(seat));
    const list = () =>
      api.get("/games/{id}/actions", { path: { id }, query: { seat: seat ?? undefined }, signal });
    const listed = mayAct ? await withRetries(list, signal, this.#listener.onConnection) : null;
    signal.throwIfAborted();
    // Moves of a later version belong to a frame that is on its way.
    const moves = listed?.version === game.version ? listed : NO_MOVES;
    await this.#listener.onState({ game, log, moves, deadline }, signal);
    this.#game = game;
    this.#logs.set(seat, log);
    this.#showing.abort();
    this.#showing = new AbortController();
  }
}

/**
 * Whether pausing between moves costs the user nothing.
 * @param {Schema<"Game">} game
 */
const mayPause = (game) =>
  !game.turn_seconds && !document.hidden && !matchMedia("(prefers-reduced-motion: reduce)").matches;
