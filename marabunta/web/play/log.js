/** What a player is told of their battle: lines in the news, and the latest word over the map. */
import { phrase, t } from "../lib/language.js";
import { withHeadline } from "../scene/feed.js";
import { length } from "../scene/torus.js";

/** @typedef {{moved: boolean, deaf: boolean}} Senses a frozen vessel hears nothing */

const FLASH_MS = 2500;

/**
 * What hurt a vessel, as far as its own senses can tell: the server names no cause.
 * @param {number[]} gaps how far off the explosions were that it heard just before
 * @param {number} amount @param {Senses} senses @param {Wire.Rules} rules
 */
function blame(gaps, amount, { moved, deaf }, rules) {
  // A collision bursts in both vessels' cells.
  if (gaps.includes(0) && gaps.some((gap) => gap > 0 && gap <= 2) && amount <= rules.collision_damage)
    return "collision";
  if (gaps.includes(0)) return moved ? "impact" : "torpedo";
  if (gaps.some((gap) => gap <= rules.blast_radius) && amount >= rules.blast_damage) return "blast";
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

  /** Tell of each hit among a vessel's events, before they are applied to it.
   * @param {Ship} vessel @param {Wire.Event[]} events @param {Senses} senses @param {Wire.Rules} rules */
  damaged(vessel, events, senses, rules) {
    let { hp } = vessel;
    /** @type {number[]} */
    let gaps = [];
    for (const event of events) {
      if (event.type === "passive_scan" && event.position) gaps.push(length(event.position));
      if (event.type !== "damage" || event.hp >= hp) continue;
      const count = hp - event.hp;
      // The last hit is cut to the hit points that were left, so it may have been of any size.
      const cause = t(`blame.${blame(gaps, event.hp ? count : Math.max(count, rules.blast_damage), senses, rules)}`);
      const parts = phrase(event.hp ? "log.damage" : "log.destroyed", { vessel, count, cause });
      this.report(parts, true);
      this.flash(parts.map((part) => (typeof part === "string" ? part : part.label)).join(""));
      [hp, gaps] = [event.hp, []];
    }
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
