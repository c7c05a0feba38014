/** Who the user is, what the lobby holds, and the seat that they have. It lasts as long as the page. */
import { get, refusedAs } from "../lib/http.js";
import { t } from "../lib/language.js";
import { Link } from "../lib/link.js";
import { lasting, thisTab } from "../lib/memory.js";
import { RECONNECTING, route, showConnection } from "../lib/shell.js";
import { ask, note, reasonOf, toast } from "../lib/widgets.js";
import { Seat } from "./seat.js";

/** Closes after which logging in again would only start a fight, or fail. @type {Record<string, string>} */
const FINAL_CLOSES = { "Disconnected by another pilot": t("session.displaced"), "Invalid key": t("session.revoked") };
/** Every key that a tab may have been given on this page or for it. */
const KEYS = ["teamKey", "spectatorKey", "ladderKey"];

/** @param {string} name */
function nameFault(name) {
  if (![...name].length || [...name].length > 40) return t("identity.length");
  if (/[:<>\p{Cc}\u2028-\u202e\u2066-\u2069]/u.test(name)) return t("identity.characters");
  return name === "admin" || name === "spectator" ? t("identity.reserved", { name }) : "";
}

/** By this word the server knows the tab's own earlier connection, which a lost network leaves open, from a rival one. */
function pilotWord() {
  if (!thisTab.get("pilotWord", "")) thisTab.set("pilotWord", crypto.getRandomValues(new Uint32Array(3)).join("-"));
  return thisTab.get("pilotWord", "");
}

/**
 * Fires "change" when the seat is taken, lost or sent a snapshot, and when the lobby changes;
 * and "begun" when the user's match begins, or they are seated in an official one.
 */
export class Session extends EventTarget {
  link = new Link();
  /** @type {Pick<Wire.LobbyChanged, "modes" | "rooms">} */
  lobby = { modes: [], rooms: [] };
  /** @type {Seat | null} */
  seat = null;
  /** The latest rematch that somebody else asked for. @type {Wire.RematchOffered | null} */
  offer = null;
  needKeys = false;
  /** The name and key to log in with next. */
  name = thisTab.get("pilot", "") || lasting.get("name", "");
  key = thisTab.get("teamKey", "");
  /** Those two were refused together, and have not been edited since. */
  refused = false;
  #loggedInAs = "";
  /** @type {Promise<unknown>} */
  #greeted = this.link.next("hello");
  /** @type {Api.ServerInfo | undefined} */
  #server;

  constructor() {
    super();
    this.link.listen((event) => this.#receive(event));
    addEventListener("pagehide", () => this.seat?.remember());
  }

  /** Wait until the lobby is known, and the seat if this tab had one. */
  async ready() {
    for (let awaited; awaited !== this.#greeted; await awaited) awaited = this.#greeted;
  }

  /** @returns {Promise<Api.ServerInfo>} */
  async server() {
    this.#server ??= await get("server");
    return /** @type {Api.ServerInfo} */ (this.#server);
  }

  /** Call `listener` now and after each change. @param {AbortSignal} signal @param {() => void} listener */
  follow(signal, listener) {
    this.addEventListener("change", listener, { signal });
    listener();
  }

  /** @param {string} name */
  mode(name) {
    return this.lobby.modes.find((mode) => mode.name === name);
  }

  /**
   * Take a seat, logging in first if need be. False if another pilot has the name, and the user leaves it to them.
   * @param {string} type @param {object} fields
   */
  async enter(type, fields) {
    const fault = nameFault(this.name);
    if (fault) throw new Error(fault);
    // A bot may have sat down under the name since this login. Only a new one finds that out.
    const stale = this.#loggedInAs !== this.name || this.lobby.rooms.some((room) => this.mayRejoin(room));
    if (this.#loggedInAs && stale) await this.#logOut();
    if (!this.#loggedInAs) {
      if (!(await this.#claim(this.name))) return false;
      // The name already had a seat, perhaps in a tab that was closed.
      if (this.seat?.active && !this.seat.beaten) return true;
    }
    await this.link.request(type, fields);
    return true;
  }

  /** Whether the user has a seat there that this tab is not flying. @param {Wire.Room} room */
  mayRejoin({ id, players, out }) {
    return players.includes(this.name) && !out.includes(this.name) && id !== this.seat?.match.id;
  }

  async surrender() {
    await this.link.request("match.surrender");
  }

  async leave() {
    await this.link.request("match.leave");
    this.#seatAt(null);
  }

  get holdsKeys() {
    return KEYS.some((name) => thisTab.get(name, ""));
  }

  /** Leave nothing for the next person at a shared machine. */
  signOut() {
    for (const name of [...KEYS, "pilot"]) thisTab.set(name, "");
    location.reload();
  }

  /** Log in, but ask before taking the name from a connected pilot. @param {string} name */
  async #claim(name) {
    try {
      await this.#logIn(name, false);
    } catch (error) {
      if (!refusedAs(error, "in_use")) throw error;
      const warning = note(t("session.takeWarning", { name }));
      if (!(await ask(t("session.inUse", { name }), warning, t("session.take")))) return false;
      await this.#logIn(name, true);
    }
    return true;
  }

  /** @param {string} typed @param {boolean} takeOver */
  async #logIn(typed, takeOver) {
    const credentials = { name: typed, key: this.key || null, token: lasting.get(`token.${typed}`, null) };
    const answer = await this.link.request("login", { ...credentials, takeOver, pilot: pilotWord() }).catch((error) => {
      // Keys may have been turned on since the greeting. Either way, the next attempt must ask for one.
      if (refusedAs(error, "invalid_key")) this.needKeys = this.refused = true;
      throw error;
    });
    const { token, match, name = typed } = answer;
    [this.#loggedInAs, this.name, this.refused] = [name, name, false];
    if (token) lasting.set(`token.${name}`, token);
    lasting.set("name", name);
    thisTab.set("pilot", name);
    thisTab.set("teamKey", this.key);
    if (!match) this.#seatAt(null);
  }

  async #logOut() {
    this.#loggedInAs = "";
    this.#forget();
    await this.link.renew();
    await this.ready();
  }

  #forget() {
    thisTab.set("pilot", "");
    this.#seatAt(null);
  }

  /** @param {Seat | null} seat */
  #seatAt(seat) {
    this.seat = seat;
    this.dispatchEvent(new Event("change"));
  }

  /** Only a tab that was flying logs in unasked: one that has come to read must not take its team's seat. */
  async #greet() {
    const name = thisTab.get("pilot", "");
    try {
      await this.link.request("lobby.watch");
      if (name && (location.hash === route("play") || this.seat?.active)) await this.#logIn(name, false);
      else this.#forget();
    } catch (error) {
      if (refusedAs(error, "offline")) return this.link.next("hello");
      toast(t("session.failed", { name, reason: reasonOf(error) }));
      this.#forget();
    }
    showConnection("");
  }

  /** @param {import("../lib/link.js").LinkEvent} event */
  #receive(event) {
    switch (event.type) {
      case "hello":
        this.needKeys = event.need_keys;
        this.#greeted = this.#greet();
        return;
      case "closed":
        this.#loggedInAs = "";
        if (this.seat) this.seat.attached = false;
        showConnection(RECONNECTING);
        if (!Object.hasOwn(FINAL_CLOSES, event.reason)) return;
        toast(FINAL_CLOSES[event.reason]);
        return this.#forget();
      case "lobby.changed":
        this.lobby = event;
        return this.#seatAt(this.seat);
      case "match.closed":
        if (event.match !== this.seat?.match.id) return;
        toast(t(`closed.${event.reason ?? "gone"}`));
        return this.#seatAt(null);
      case "match.rematchOffered":
        this.offer = event;
        break;
      case "match.stateChanged":
        return this.#restate(event);
    }
    this.seat?.receive(event);
    if (event.type.startsWith("match.")) this.#seatAt(this.seat);
  }

  /** A tournament moves a seat from match to match, with no other notice than this. @param {Wire.StateChanged} snapshot */
  #restate(snapshot) {
    const { id, kind, state, roundNumber } = snapshot.match;
    const called = kind === "official" && id !== this.seat?.match.id;
    if (id === this.seat?.match.id) this.seat.receive(snapshot);
    else this.seat = new Seat(this.link, snapshot);
    this.#seatAt(this.seat);
    const starting = state === "ROUND_STARTING" && roundNumber === 1;
    if ((called || starting) && this.seat.active) this.dispatchEvent(new Event("begun"));
  }
}
