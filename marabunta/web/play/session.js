/** Who the user is, what the lobby holds, and the seat that they have. It lasts as long as the page. */
import { get, Refusal, refusedAs } from "../lib/http.js";
import { Link } from "../lib/link.js";
import { lasting, thisTab } from "../lib/memory.js";
import { RECONNECTING, showConnection } from "../lib/shell.js";
import { toast } from "../lib/widgets.js";
import { Seat } from "./seat.js";

/** Closes after which logging in again would only start a fight, or fail. */
const FINAL_CLOSES = ["Disconnected by another pilot", "Invalid key"];

/** @param {string} name */
function nameFault(name) {
  if (![...name].length || [...name].length > 40) return "A name has 1 to 40 characters.";
  if (/[:<>\p{Cc}\u2028-\u202e\u2066-\u2069]/u.test(name)) return "A name has no “:”, “<” or “>”.";
  return name === "admin" || name === "spectator" ? `The name “${name}” is reserved.` : "";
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

  /** Take a seat, logging in first if need be. @param {string} type @param {object} fields */
  async enter(type, fields) {
    const fault = nameFault(this.name);
    if (fault) throw new Refusal("invalid_name", fault);
    if (this.#loggedInAs && this.#loggedInAs !== this.name) {
      this.#forget();
      await this.link.renew();
      await this.ready();
    }
    if (!this.#loggedInAs) {
      await this.#logIn(this.name);
      // The name already had a seat, perhaps in a tab that was closed.
      if (this.seat?.active) return;
    }
    await this.link.request(type, fields);
  }

  /** Whether the user seems to have a seat there that this tab is not flying. @param {Wire.Room} room */
  mayRejoin({ id, players }) {
    return players.includes(this.name) && id !== this.seat?.match.id && id !== lasting.get("surrendered", "");
  }

  async surrender() {
    const id = this.seat?.match.id;
    await this.link.request("match.surrender");
    lasting.set("surrendered", id);
  }

  async leave() {
    await this.link.request("match.leave");
    this.#seatAt(null);
  }

  /** @param {string} name */
  async #logIn(name) {
    const credentials = { name, key: this.key || null, token: lasting.get(`token.${name}`, null) };
    const { token, match } = await this.link.request("login", credentials).catch((error) => {
      // Keys may have been turned on since the greeting. Either way, the next attempt must ask for one.
      if (refusedAs(error, "invalid_key")) this.needKeys = this.refused = true;
      throw error;
    });
    [this.#loggedInAs, this.refused] = [name, false];
    if (token) lasting.set(`token.${name}`, token);
    lasting.set("name", name);
    thisTab.set("pilot", name);
    thisTab.set("teamKey", this.key);
    if (!match) this.#seatAt(null);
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

  async #greet() {
    const pilot = thisTab.get("pilot", "");
    try {
      await this.link.request("lobby.watch");
      if (pilot) await this.#logIn(pilot);
      showConnection("");
    } catch (error) {
      if (refusedAs(error, "offline")) return this.link.next("hello");
      showConnection("");
      toast(`${pilot} could not log in again. ${/** @type {Error} */ (error).message}`);
      this.#forget();
    }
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
        if (!FINAL_CLOSES.includes(event.reason)) return;
        toast(`${event.reason}. You are logged out here.`);
        return this.#forget();
      case "lobby.changed":
        this.lobby = event;
        return this.#seatAt(this.seat);
      case "match.closed":
        if (event.match !== this.seat?.match.id) return;
        toast("Your seat is gone: the match will not be played.");
        return this.#seatAt(null);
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
