/** A live feed, kept up across lost connections and restarts. */
import { h } from "../lib/dom.js";
import { refusedAs } from "../lib/http.js";
import { t } from "../lib/language.js";
import { thisTab } from "../lib/memory.js";
import { ask, field, note } from "../lib/widgets.js";
import { Feed } from "../scene/feed.js";

/** @typedef {import("../lib/link.js").Link} Link */

export const SPECTATOR_KEY = "spectatorKey";

/** Send a request that may need the spectator key, and ask for the key until it is right or the user gives up.
 * @param {Link} link @param {string} type @param {object} fields */
export async function requestWithKey(link, type, fields) {
  for (;;) {
    const key = thisTab.get(SPECTATOR_KEY, "");
    try {
      return await link.request(type, { ...fields, key: key || null });
    } catch (error) {
      if (!refusedAs(error, "invalid_key")) throw error;
      const input = h("input", { type: "password", required: true, maxlength: 200, autocomplete: "off" });
      const why = note(t(key ? "refusal.invalid_key" : "watch.secret"));
      if (!(await ask(t("watch.title"), [why, field(t("watch.key"), input)], t("watch.watch")))) throw error;
      thisTab.set(SPECTATOR_KEY, input.value.trim());
    }
  }
}

export class Spectator {
  feed = new Feed();
  #match = "";
  #link;

  /** @param {Link} link @param {AbortSignal} signal @param {(match: string) => void} lost the match is no longer there */
  constructor(link, signal, lost) {
    this.#link = link;
    link.listen((event) => {
      if (!this.#match || event.type === "closed") return;
      if (event.type === "hello") {
        this.watch(this.#match).catch((error) => refusedAs(error, "offline") || signal.aborted || lost(this.#match));
      } else if (event.type === "match.closed" || event.type === "match.resultPending") {
        if (event.match === this.#match) lost(this.#match);
      } else {
        if (event.type === "spectate.stateChanged" && event.match.id !== this.feed.progress?.match.id)
          this.feed = new Feed();
        this.feed.apply(event, this.now());
      }
    }, signal);
  }

  now() {
    return performance.now();
  }

  /** @param {string} match */
  async watch(match) {
    this.#match = match;
    await requestWithKey(this.#link, "spectate.join", { match });
  }

  stop() {
    if (this.#match && this.#link.open) this.#link.send("spectate.leave");
    this.#match = "";
  }
}
