/** A match as its spectator feed tells it, live or from a replay. */

import { phrase, t } from "../lib/language.js";
import { looksOf } from "../lib/looks.js";
import { causeText } from "../lib/words.js";
import { applyChanges, sceneOf } from "./changes.js";
import { advance, startProgress } from "./progress.js";
import { copyScene, keepPace, passBeacons } from "./scene.js";

const HEADLINES = 7;

/** @param {Headline[]} headlines @param {Headline} headline */
export const withHeadline = (headlines, headline) => [...headlines.slice(1 - HEADLINES), headline];

export class Feed {
  /** @type {Progress | null} */
  progress = null;
  /** @type {Scene | null} */
  scene = null;
  /** @type {Headline[]} */
  headlines = [];
  /** In a mode timed by ticks, the last that had a frame. A quiet one has none. @type {{tick: number, when: number} | null} */
  lastTick = null;

  copy() {
    return Object.assign(new Feed(), this, { scene: this.scene && copyScene(this.scene) });
  }

  /** @param {Wire.Incoming} notice @param {number} now */
  apply(notice, now) {
    if (notice.type === "spectate.stateChanged") this.progress ??= startProgress(notice.match, now);
    if (!this.progress) return;
    const round = this.progress.match.roundNumber;
    this.progress = advance(this.progress, notice, now);
    const { match } = this.progress;
    if (match.roundNumber !== round) [this.headlines, this.lastTick] = [[], null];
    if (match.timing === "tick" && match.state === "ROUND_ONGOING") this.lastTick ??= { tick: 0, when: now };
    if (notice.type === "spectate.world") this.scene = sceneOf(notice.world, looksOf(match.teams), now);
    if (notice.type === "match.resumed") this.#report(now, [t("news.resumed")]);
    if (!this.scene) return;
    if (notice.type === "objective.changed")
      for (const parts of passBeacons(this.scene, notice, looksOf(match.teams))) this.#report(now, parts);
    if (notice.type !== "spectate.frame") return keepPace(this.scene, match, now);
    if (notice.tick !== undefined) this.lastTick = { tick: notice.tick, when: now };
    applyChanges(this.scene, notice.changes, now);
    const { ships } = this.scene;
    for (const change of notice.changes) {
      if (change.type !== "destroyed") continue;
      const { vessel, by } = change;
      const values = { vessel: ships[vessel], by: ships[by ?? vessel], cause: causeText(change.cause) };
      this.#report(now, phrase(values.by === values.vessel ? "news.loss" : "news.kill", values), vessel);
    }
  }

  /** The round's tick, in a mode timed by ticks that has been followed from its start. @param {number} now */
  tickAt(now) {
    if (!this.lastTick || !this.scene) return null;
    const { tick, when } = this.lastTick;
    return this.scene.regain ? tick + Math.floor((now - when) / this.scene.rules.tick_ms) : tick;
  }

  /** @param {number} when @param {Headline["parts"]} parts @param {number} [vessel] that it is about */
  #report(when, parts, vessel) {
    this.headlines = withHeadline(this.headlines, { when, parts, vessel });
  }
}
