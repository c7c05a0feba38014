/** The WebSocket: requests as promises, notices to listeners, and reconnection. */
import { offline, Refusal, socketAddress } from "./http.js";

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 3000;
const PING_MS = 5000;
const BUSY = 1013;
const PROBE_MS = 5000;

/** @typedef {Wire.Incoming | {type: "closed", reason: string}} LinkEvent */

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Set<(event: LinkEvent) => void>} */
  #listeners = new Set();
  /** @type {Map<number, {resolve: (ok: Wire.Ok) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  // The server recalls a vessel's last ref over a reload, so refs must keep growing.
  #ref = Date.now();
  #retryMs = FIRST_RETRY_MS;
  #unansweredPings = 0;
  #signal;
  open = false;

  /** @param {AbortSignal} [signal] closes the link for good */
  constructor(signal) {
    this.#signal = signal;
    this.#connect();
    const pings = setInterval(() => this.#ping(), PING_MS);
    signal?.addEventListener("abort", () => {
      clearInterval(pings);
      this.#drop("");
    });
  }

  /**
   * An open link for one view. Spectators take one of their own, because most notices don't name their match
   * and would mix with those of the user's seat.
   * @param {AbortSignal} signal
   */
  static async lasting(signal) {
    signal.throwIfAborted();
    const link = new Link(signal);
    await link.next("hello");
    return link;
  }

  /** Wait for a message of this type. @param {LinkEvent["type"]} type @returns {Promise<void>} */
  next(type) {
    return new Promise((resolve) => {
      /** @param {LinkEvent} event */
      const listener = (event) => event.type === type && this.#listeners.delete(listener) && resolve();
      this.#listeners.add(listener);
    });
  }

  /** @param {(event: LinkEvent) => void} listener @param {AbortSignal} [signal] */
  listen(listener, signal) {
    if (signal?.aborted) return;
    this.#listeners.add(listener);
    signal?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** Send a message that has no answer, and return its ref. @param {string} type @param {object} [fields] */
  send(type, fields) {
    if (!this.open) throw offline();
    this.#socket?.send(JSON.stringify({ type, ...fields, ref: ++this.#ref }));
    return this.#ref;
  }

  /** @param {string} type @param {object} [fields] @returns {Promise<Wire.Ok>} */
  request(type, fields) {
    return new Promise((resolve, reject) => this.#waiting.set(this.send(type, fields), { resolve, reject }));
  }

  /** Start over on a new socket, which is the only way to shed a login. */
  renew() {
    this.#close();
    this.#connect();
    return this.next("hello");
  }

  #connect() {
    if (this.#signal?.aborted || this.#socket) return;
    const socket = new WebSocket(socketAddress());
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code, reason }) => {
      if (code === BUSY) this.#retryMs = LAST_RETRY_MS;
      this.#drop(reason);
    };
    this.#socket = socket;
    this.#unansweredPings = 0;
  }

  /** A pulled cable closes nothing, so silence has to be noticed. */
  #ping() {
    if (++this.#unansweredPings > 2) this.#drop("");
    else if (this.open) this.#socket?.send('{"type":"ping"}');
  }

  /** @param {string} reason */
  #drop(reason) {
    if (!this.#socket) return;
    this.#close();
    this.#reconnect();
    this.#tell({ type: "closed", reason });
  }

  #close() {
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    this.open = false;
    for (const { reject } of this.#waiting.values()) reject(offline());
    this.#waiting.clear();
  }

  /** Firefox delays each WebSocket after a failed one, by up to a minute, so none is tried until the server answers. */
  async #reconnect() {
    const probe = () => fetch("/healthz", { cache: "no-store", signal: AbortSignal.timeout(PROBE_MS) });
    for (let up = false; !up; up = (await probe().catch(() => null))?.ok ?? false) {
      // The jitter keeps a hall of browsers from coming back in step.
      await new Promise((resolve) => setTimeout(resolve, this.#retryMs * (0.5 + Math.random())));
      this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
      if (this.#signal?.aborted) return;
    }
    this.#connect();
  }

  /** @param {Wire.Incoming} notice */
  #receive(notice) {
    this.#unansweredPings = 0;
    if (notice.type === "hello") {
      this.open = true;
      this.#retryMs = FIRST_RETRY_MS;
    } else if (notice.type === "ok" || notice.type === "refused") {
      const ref = notice.ref ?? 0;
      const asker = this.#waiting.get(ref);
      if (notice.type === "ok") asker?.resolve(notice);
      else asker?.reject(new Refusal(notice.code, notice.message));
      if (this.#waiting.delete(ref)) return;
    }
    this.#tell(notice);
  }

  /** @param {LinkEvent} event */
  #tell(event) {
    for (const listener of [...this.#listeners]) listener(event);
  }
}
