/** A match as its spectator feed tells it, live or from a replay. */
import { looksOf } from "../lib/looks.js";
import { CAUSES } from "../lib/words.js";
import { applyChanges, sceneOf } from "./changes.js";
import { advance, startProgress } from "./progress.js";
import { copyScene, keepPace } from "./scene.js";

const HEADLINES = 7;

/** @param {Headline[]} headlines @param {number} when @param {Headline["parts"]} parts */
export const withHeadline = (headlines, when, ...parts) => [...headlines.slice(1 - HEADLINES), { when, parts }];

export class Feed {
  /** @type {Progress | null} */
  progress = null;
  /** @type {Scene | null} */
  scene = null;
  /** @type {Headline[]} */
  headlines = [];

  copy() {
    return Object.assign(new Feed(), this, { scene: this.scene && copyScene(this.scene) });
  }

  /** @param {Wire.Incoming} notice @param {number} now */
  apply(notice, now) {
    if (notice.type === "spectate.stateChanged") this.progress ??= startProgress(notice.match, now);
    if (!this.progress) return;
    this.progress = advance(this.progress, notice, now);
    const { match } = this.progress;
    if (notice.type === "spectate.world") this.scene = sceneOf(notice.world, looksOf(match.teams), now);
    if (notice.type === "match.resumed") this.#report(now, "Play resumed after a server restart");
    if (!this.scene) return;
    if (notice.type !== "spectate.frame") return keepPace(this.scene, match, now);
    applyChanges(this.scene, notice.changes, now);
    const { ships } = this.scene;
    for (const change of notice.changes) {
      if (change.type !== "destroyed") continue;
      const culprit = change.by === null || change.by === change.vessel ? [] : [ships[change.by]];
      this.#report(now, ...culprit, CAUSES[change.cause], ships[change.vessel]);
    }
  }

  /** @param {number} now @param {Headline["parts"]} parts */
  #report(now, ...parts) {
    this.headlines = withHeadline(this.headlines, now, ...parts);
  }
}
