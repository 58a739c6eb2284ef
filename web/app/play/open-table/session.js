// Follows an open table from one seat, and sends that seat's moves in order. Each move shows at once (optimistic update).

import { api, ApiError, getAll, isRefusal } from "../../core/api.js";
import { toast, toastError } from "../../ui/toast.js";
import { firstDeadline } from "../game/clock.js";
import { frames } from "../game/frames.js";
import { ownSeats } from "../seats.js";
import { withRetries } from "../stream.js";
import { predict } from "./predict.js";

/** @import { Action, View } from "./model.js" */

/**
 * @typedef {object} Pending
 * @property {Action} action
 * @property {number} seat
 * @property {number} chosenAt The version that was on the screen.
 * @property {number} [sentAt] The version that was known when it was sent.
 */

/**
 * @typedef {object} Listener
 * @property {() => void} onChange
 * @property {(isOnline: boolean) => void} onConnection
 * @property {(error: unknown) => void} onError The game can no longer be followed.
 */

export class TableSession {
  /** The newest version that the server has sent. */
  game;
  /** @type {Schema<"LogEntry">[]} */
  log = [];
  /** @type {string | null} */
  deadline = null;
  #listener;
  #leaving;
  #following = new AbortController();
  /** @type {Set<Pending>} */
  #pending = new Set();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** The version that the user's last move made. A later move is chosen with that move in mind. */
  #ownVersion = 0;
  /** @type {Map<number | null, Schema<"LogEntry">[]>} */
  #logs = new Map();

  /**
   * @param {Schema<"Game">} game
   * @param {Listener} listener
   * @param {AbortSignal} leaving
   */
  constructor(game, listener, leaving) {
    this.game = game;
    this.#listener = listener;
    this.#leaving = leaving;
  }

  /** Null until play begins. */
  get view() {
    const confirmed = /** @type {View | null} */ (this.game.view);
    const own = [...this.#pending].filter(({ seat }) => seat === this.game.seat);
    if (!confirmed || !own.length) return confirmed;
    const view = structuredClone(confirmed);
    for (const { seat, action } of own) predict(view, seat, action);
    return view;
  }

  /**
   * Reads the game afresh and follows it.
   * @param {number | null} [seat]
   */
  follow(seat) {
    this.#following.abort();
    this.#following = new AbortController();
    const signal = AbortSignal.any([this.#leaving, this.#following.signal]);
    this.#run(seat ?? undefined, signal).catch((error) => signal.aborted || this.#listener.onError(error));
  }

  /**
   * Resolves to whether the move was made. A refusal is shown as a toast.
   * @param {Action | { type: "resign" }} action
   * @param {number | null} [seat] Another of the user's seats.
   */
  act(action, seat = this.game.seat) {
    if (seat === null) return Promise.resolve(false);
    const pending = { action: /** @type {Action} */ (action), seat, chosenAt: this.game.version };
    this.#pending.add(pending);
    this.#listener.onChange();
    const sent = this.#queue.then(() => this.#send(pending));
    this.#queue = sent.catch(() => {});
    return sent;
  }

  /** @param {Pending} pending */
  async #send(pending) {
    const { action, seat, chosenAt } = pending;
    const signal = this.#leaving;
    const body = { version: Math.max(chosenAt, this.#ownVersion), action, seat };
    const post = () => api.post("/games/{id}/actions", { path: { id: this.game.id }, body, signal });
    pending.sentAt = this.game.version;
    try {
      // A retry carries the same idempotency key, so the move is made once.
      const moved = await withRetries(post, signal, this.#listener.onConnection);
      this.#ownVersion = moved.version;
      if (moved.seat === this.game.seat && moved.version > this.game.version) this.game = moved;
      this.#goOnAsOtherSeats(pending, /** @type {View} */ (moved.view));
      return true;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (isRefusal(error, "stale_version")) toast("Another player got there first.", { tone: "bad" });
      else toastError(error);
      return false;
    } finally {
      this.#pending.delete(pending);
      if (!signal.aborted) this.#listener.onChange();
    }
  }

  /**
   * A user with several seats need not agree with themselves, and follows the turn from one seat to the next.
   * @param {Pending} made
   * @param {View} view
   */
  #goOnAsOtherSeats({ action: { type }, seat }, { proposal, turn }) {
    const own = ownSeats(this.game);
    const asked = proposal?.waiting_for.find((other) => own.includes(other));
    if (asked !== undefined && (type === "accept" || proposal?.seat === seat))
      this.act({ type: "accept" }, asked);
    if (type === "pass_turn" && turn.seat !== seat && own.includes(turn.seat)) this.follow(turn.seat);
  }

  /**
   * @param {number | undefined} seat
   * @param {AbortSignal} signal
   */
  async #run(seat, signal) {
    const { onChange, onConnection } = this.#listener;
    const { game, log } = await withRetries(() => this.#read(seat, signal), signal, onConnection);
    signal.throwIfAborted();
    if (game.seat !== this.game.seat || game.version >= this.game.version) this.game = game;
    this.#logs.set(game.seat, (this.log = log));
    this.deadline = firstDeadline(game);
    onChange();
    if (game.status === "finished") return;
    for await (const frame of frames(game, signal, onConnection)) {
      // Frames do not say who has taken a seat.
      if (game.status === "waiting") return this.follow();
      this.#take(frame);
      onChange();
    }
  }

  /**
   * @param {number | undefined} seat
   * @param {AbortSignal} signal
   */
  async #read(seat, signal) {
    const path = { id: this.game.id };
    const game = await api.get("/games/{id}", { path, query: { seat }, signal });
    const known = this.#logs.get(game.seat) ?? [];
    const query = { seat: game.seat ?? undefined, after: known.at(-1)?.version };
    const news = await getAll("/games/{id}/log", { path, query, signal });
    return { game, log: [...known, ...news.filter(({ version }) => version <= game.version)] };
  }

  /** @param {Schema<"GameFrame">} frame */
  #take({ version, status, to_act, result, view, actor, log, deadline }) {
    this.#logs.set(this.game.seat, (this.log = [...this.log, ...log]));
    this.deadline = deadline;
    // The answer to a move may have brought a later version already.
    if (version <= this.game.version) return;
    this.game = { ...this.game, version, status, to_act, result, view };
    // Or the stream may bring a move before its answer, and it must not show twice.
    for (const pending of this.#pending)
      if (pending.seat === actor && version > (pending.sentAt ?? Infinity)) this.#pending.delete(pending);
  }
}
