/** A replay laid out in time, with saved states along the way so that a seek replays little. */
import { t } from "../lib/language.js";
import { Feed } from "../scene/feed.js";
import { clamp } from "../scene/torus.js";
import { upgrader } from "./upgrade.js";

/** @typedef {{time: number, change: Wire.Commanded | Wire.Damaged | Wire.Frozen}} Entry */

const KEYFRAME_EVERY = 100;
/** Turns are shown at a steady pace, however long a player thought or however fast a bot played. */
const TURN_PACE_MS = [160, 1200];
/** Time for the last explosion to fade. */
const TAIL_MS = 2000;

/** How many of the items, which are in order, lie at or before `moment`.
 * @template {{time: number}} T @param {T[]} items @param {number} moment @param {(item: T) => number} [clock] */
export function countUpTo(items, moment, clock = ({ time }) => time) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (clock(items[middle]) <= moment) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Give each notice its moment. Only worlds and frames carry one, and a quiet tick leaves no frame.
 * @param {Wire.FeedMessage[]} notices */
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
    return { time, ms: matchMs ?? -Infinity, notice };
  });
}

export class Timeline {
  feed = new Feed();
  time = 0;
  /** Rounds' starts and vessels' ends, to mark on the scrubber. @type {{time: number, colour?: string}[]} */
  marks = [];
  /** Moments to step to besides the feed's own, such as a bot's ticks. @type {{time: number}[]} */
  stops = [];
  /** Each round's commands and hits, by vessel. @type {{time: number, vessels: Record<"commands" | "hits", Entry[]>[]}[]} */
  #journals = [];
  /** @type {Feed[]} */
  #keyframes = [];
  #applied = 0;
  #steps;

  /** @param {Wire.FeedMessage[]} notices */
  constructor(notices) {
    const upgrade = upgrader();
    this.#steps = schedule(notices);
    for (const [index, { time, notice }] of this.#steps.entries()) {
      if (index % KEYFRAME_EVERY === 0) this.#keyframes.push(this.feed.copy());
      try {
        upgrade(notice);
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

  /** Where a moment of the match's own clock falls. @param {number} ms */
  timeOf(ms) {
    const step = this.#steps[countUpTo(this.#steps, ms, (each) => each.ms) - 1];
    return step && step.ms > -Infinity ? step.time + ms - step.ms : 0;
  }

  /** Go to the next or previous moment at which something happened. @param {1 | -1} direction */
  step(direction) {
    const times = [this.#steps, this.stops].map((moments) => {
      const index = direction > 0 ? countUpTo(moments, this.time) : countUpTo(moments, this.time - 1) - 1;
      return moments[index]?.time ?? direction * Infinity;
    });
    this.seek(direction > 0 ? Math.min(...times) : Math.max(...times));
  }

  /** A vessel's commands or hits in this round so far, newest first.
   * @param {number} vessel @param {"commands" | "hits"} type @param {number} most */
  history(vessel, type, most) {
    const entries = this.#journals[countUpTo(this.#journals, this.time) - 1]?.vessels[vessel]?.[type] ?? [];
    const end = countUpTo(entries, this.time);
    return entries.slice(Math.max(0, end - most), end).reverse();
  }

  /** @param {Wire.FeedMessage} notice @param {number} time */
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
