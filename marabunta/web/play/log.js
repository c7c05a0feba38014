/** What a player is told of their battle: lines in the news, and the latest word over the map. */
import { phrase, t } from "../lib/language.js";
import { withHeadline } from "../scene/feed.js";
import { length } from "../scene/torus.js";

const FLASH_MS = 2500;

/**
 * What hurt a vessel, as far as its own senses can tell: the server names no cause.
 * @param {Wire.VesselEvents} batch @param {boolean} moved @param {boolean} deaf as a frozen vessel is @param {Wire.Rules} rules
 */
export function blame({ events }, moved, deaf, rules) {
  const gaps = events.flatMap((event) =>
    event.type === "passive_scan" && event.what === "explosion" && event.position ? length(event.position) : [],
  );
  // A collision bursts in both vessels' cells.
  if (gaps.includes(0) && gaps.some((gap) => gap > 0 && gap <= 2)) return "collision";
  if (gaps.includes(0)) return moved ? "impact" : "torpedo";
  if (gaps.some((gap) => gap <= rules.blast_radius)) return "blast";
  return deaf ? "unknown" : "beam";
}

export class Log {
  /** @type {Headline[]} */
  headlines = [];
  #flash = { text: "", good: false, at: -Infinity };

  /** The word over the map, while it is fresh. */
  get flashing() {
    return performance.now() - this.#flash.at < FLASH_MS ? this.#flash : { text: "", good: false };
  }

  /** @param {string} text */
  flash(text, good = false) {
    this.#flash = { text, good, at: performance.now() };
  }

  /** A line that would only repeat the last is left out, unless `again`. @param {Headline["parts"]} parts */
  report(parts, again = false) {
    const last = this.headlines.at(-1)?.parts;
    if (again || last?.length !== parts.length || parts.some((part, index) => part !== last[index]))
      this.headlines = withHeadline(this.headlines, { when: performance.now(), parts });
  }

  /** @param {Ship} vessel @param {number} hp what it has left @param {ReturnType<typeof blame>} cause */
  damaged(vessel, hp, cause) {
    const values = { vessel, amount: vessel.hp - hp, cause: t(`blame.${cause}`) };
    const parts = phrase(hp > 0 ? "log.damage" : "log.destroyed", values);
    this.report(parts, true);
    this.flash(parts.map((part) => (typeof part === "string" ? part : part.label)).join(""));
  }

  /** The public tally tells a player that they hit, though not where. @param {Wire.Tally} before @param {Wire.Tally} after */
  scored(before, after) {
    const [kills, damage] = [after.kills - before.kills, after.damageDealt - before.damageDealt];
    if (damage <= 0) return;
    const text = kills ? t("log.kill", { count: kills }) : t("log.hit", { count: damage });
    this.report([text], true);
    this.flash(text, true);
  }
}
