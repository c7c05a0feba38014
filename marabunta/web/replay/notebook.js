/** What bots received, logged and drew, laid out along a replay's timeline. */
import { countUpTo } from "./timeline.js";

/** @typedef {Wire.Note & {time: number}} Page */

export class Notebook {
  /** @type {Map<string, Page[]>} */
  #pages = new Map();
  #timeline;
  /** Whose notes are shown, or "" for nobody's. */
  player = "";

  /** @param {import("./timeline.js").Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
  }

  get players() {
    return [...this.#pages.keys()];
  }

  /** Take in notes, and show the first author's. @param {Wire.Note[]} notes */
  add(notes) {
    const players = new Set(notes.map(({ player }) => player));
    for (const player of players) {
      // A restart takes a match back a little, and then the later note of a tick holds.
      const own = notes.filter((note) => note.player === player);
      const latest = new Map(own.map((note) => [`${note.roundNumber} ${note.tick}`, note]));
      const pages = [...latest.values()].map((note) => ({ ...note, time: this.#timeline.timeOf(note.ms) }));
      this.#pages.set(
        player,
        pages.sort((a, b) => a.time - b.time),
      );
    }
    this.choose([...players][0] ?? this.player);
  }

  /** @param {string} player */
  choose(player) {
    this.player = player;
    this.#timeline.stops = this.#pages.get(player) ?? [];
  }

  /** The note of the tick on screen. One that is older belongs to a bot that has since been silent. */
  get page() {
    const { time, feed } = this.#timeline;
    const pages = this.#pages.get(this.player) ?? [];
    const page = pages[countUpTo(pages, time) - 1];
    const current = page && (page === pages.at(-1) || time - page.time < (feed.scene?.rules.tick_ms ?? 0) * 1.5);
    return current ? page : undefined;
  }

  /** The last notes with a log, up to now, newest first. @param {number} most */
  logged(most) {
    const pages = this.#pages.get(this.player) ?? [];
    const found = [];
    for (let index = countUpTo(pages, this.#timeline.time) - 1; index >= 0 && found.length < most; index--)
      if (pages[index].log) found.push(pages[index]);
    return found;
  }
}
