/** A timeline that runs: the source of a theatre, as a live spectator is. */

export class Playback {
  playing = true;
  speed = 1;
  #updatedAt = performance.now();

  /** @param {import("./timeline.js").Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
  }

  get feed() {
    return this.timeline.feed;
  }

  now() {
    return this.timeline.time;
  }

  advance() {
    const { timeline } = this;
    const now = performance.now();
    // A hidden tab gets no frames, and should come back to where it was.
    if (this.playing) timeline.seek(timeline.time + Math.min(now - this.#updatedAt, 250) * this.speed);
    if (timeline.time === timeline.duration) this.playing = false;
    this.#updatedAt = now;
  }

  toggle() {
    if (this.timeline.time === this.timeline.duration) this.timeline.seek(0);
    this.playing = !this.playing;
  }

  /** @param {1 | -1} direction */
  step(direction) {
    this.playing = false;
    this.timeline.step(direction);
  }

  /** Stop at a moment. @param {number} time */
  visit(time) {
    this.playing = false;
    this.timeline.seek(time);
  }
}
