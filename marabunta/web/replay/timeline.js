/** A replay laid out in time, with saved states along the way so that a seek replays little. */
import { t } from "../lib/language.js";
import { Feed } from "../scene/feed.js";
import { clamp } from "../scene/torus.js";

/** @typedef {{time: number, change: Wire.Commanded | Wire.Damaged | Wire.Frozen}} Entry */

const KEYFRAME_EVERY = 100;
/** Turns are shown at a steady pace, however long a player thought or however fast a bot played. */
const TURN_PACE_MS = [160, 1200];
/** Time for the last explosion to fade. */
const TAIL_MS = 2000;

/** How many of the items, which are in order, lie at or before `time`. @param {{time: number}[]} items @param {number} time */
function countUpTo(items, time) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].time <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Give each notice its moment. Only worlds and frames carry one, and a quiet tick leaves no frame.
 * @param {Wire.Notice[]} notices */
function schedule(notices) {
  let time = 0;
  /** @type {number | undefined} */
  let matchMs;
  /** @type {Wire.Match | undefined} */
  let match;
  let stateEnds = 0;
  return notices.map((notice) => {
    if ("ms" in notice) {
      const gap = Math.max(0, notice.ms - (matchMs ?? notice.ms));
      time += match?.turn ? clamp(gap, TURN_PACE_MS[0], TURN_PACE_MS[1]) : gap;
      matchMs = (matchMs ?? notice.ms) + gap;
    } else if (notice.type === "spectate.stateChanged") {
      const waited = match?.state === "ROUND_STARTING" || match?.state === "ROUND_ENDING";
      if (waited && notice.match.state !== match?.state && stateEnds > time) {
        if (matchMs !== undefined) matchMs += stateEnds - time;
        time = stateEnds;
      }
      match = notice.match;
      stateEnds = time + (match.leftMs ?? 0);
    }
    return { time, notice };
  });
}

export class Timeline {
  feed = new Feed();
  time = 0;
  /** Rounds' starts and vessels' ends, to mark on the scrubber. @type {{time: number, colour?: string}[]} */
  marks = [];
  /** Each round's commands and hits, by vessel. @type {{time: number, vessels: Record<"commands" | "hits", Entry[]>[]}[]} */
  #journals = [];
  /** @type {Feed[]} */
  #keyframes = [];
  #applied = 0;
  #steps;

  /** @param {Wire.Notice[]} notices */
  constructor(notices) {
    this.#steps = schedule(notices);
    for (const [index, { time, notice }] of this.#steps.entries()) {
      if (index % KEYFRAME_EVERY === 0) this.#keyframes.push(this.feed.copy());
      try {
        this.feed.apply(notice, time);
        this.#index(notice, time);
      } catch {
        throw new Error(t("replay.damaged", { line: String(index + 2) }));
      }
    }
    if (!this.feed.scene) throw new Error(t("replay.empty"));
    this.result = this.feed.progress?.result ?? null;
    this.duration = this.#steps[this.#steps.length - 1].time + TAIL_MS;
    this.#applied = this.#steps.length;
    this.seek(0);
  }

  /** @param {number} time */
  seek(time) {
    this.time = clamp(time, 0, this.duration);
    const target = countUpTo(this.#steps, this.time);
    if (target < this.#applied || target - this.#applied > KEYFRAME_EVERY) {
      const keyframe = Math.min(Math.floor(target / KEYFRAME_EVERY), this.#keyframes.length - 1);
      this.feed = this.#keyframes[keyframe].copy();
      this.#applied = keyframe * KEYFRAME_EVERY;
    }
    for (; this.#applied < target; this.#applied++) {
      this.feed.apply(this.#steps[this.#applied].notice, this.#steps[this.#applied].time);
    }
  }

  /** Go to the next or previous moment at which something happened. @param {1 | -1} direction */
  step(direction) {
    const index = direction > 0 ? countUpTo(this.#steps, this.time) : countUpTo(this.#steps, this.time - 1) - 1;
    this.seek(this.#steps[index]?.time ?? direction * Infinity);
  }

  /** A vessel's commands or hits in this round so far, newest first.
   * @param {number} vessel @param {"commands" | "hits"} type @param {number} most */
  history(vessel, type, most) {
    const entries = this.#journals[countUpTo(this.#journals, this.time) - 1]?.vessels[vessel]?.[type] ?? [];
    const end = countUpTo(entries, this.time);
    return entries.slice(Math.max(0, end - most), end).reverse();
  }

  /** @param {Wire.Notice} notice @param {number} time */
  #index(notice, time) {
    // A world also comes after a restart, in the middle of a round.
    if (
      notice.type === "spectate.world" &&
      this.#journals.length < Math.max(1, this.feed.progress?.match.roundNumber ?? 0)
    ) {
      this.#journals.push({ time, vessels: notice.world.vessels.map(() => ({ commands: [], hits: [] })) });
      this.marks.push({ time });
    }
    if (notice.type !== "spectate.frame") return;
    const { vessels } = this.#journals[this.#journals.length - 1];
    for (const change of notice.changes) {
      if (change.type === "commanded") vessels[change.vessel].commands.push({ time, change });
      if (change.type === "damaged" || change.type === "frozen") vessels[change.vessel].hits.push({ time, change });
      if (change.type === "destroyed")
        this.marks.push({ time, colour: this.feed.scene?.ships[change.vessel].look.colour });
    }
  }
}
