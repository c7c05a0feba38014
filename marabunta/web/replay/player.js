/** Playing a replay: the transport controls, and a vessel's history. */
import { every, h, refresh, setText, shortcuts } from "../lib/dom.js";
import { matchLink } from "../lib/listings.js";
import { button, note, select, tag } from "../lib/widgets.js";
import { CAUSES, clock, vector } from "../lib/words.js";
import { Theatre } from "../watch/theatre.js";
import { readReplay } from "./file.js";
import { Timeline } from "./timeline.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const JUMP_MS = 5000;
const COMMANDS_SHOWN = 30;

/** @param {number} ms */
const moment = (ms) => `${clock(Math.floor(ms / 1000) * 1000)}.${Math.floor(ms / 100) % 10}`;

/** @param {Wire.Commanded | Wire.Damaged} change @param {Ship[]} ships */
function describe(change, ships) {
  if (change.type === "damaged") {
    return `−${change.amount} ${CAUSES[change.cause]}${change.by === null ? "" : ` from ${ships[change.by].label}`}`;
  }
  const { command, fault } = change;
  const detail = "direction" in command ? vector(command.direction) : "message" in command ? command.message : "";
  return [`${command.type} ${detail}`, fault && tag(fault.replaceAll("_", " "), "warn")];
}

class Playback {
  playing = true;
  speed = 1;
  #updatedAt = performance.now();

  /** @param {Timeline} timeline */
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

  /** @param {number} vessel @param {Element} into */
  showHistory(vessel, into) {
    const { timeline } = this;
    const damage = timeline.history(vessel, "damaged", Infinity);
    const commands = timeline.history(vessel, "commanded", COMMANDS_SHOWN);
    /** @param {import("./timeline.js").Entry} entry */
    const line = ({ time, change }) => {
      const visit = () => {
        this.playing = false;
        timeline.seek(time);
      };
      return h(
        "li",
        button([h("time", moment(time)), h("span", describe(change, this.feed.scene?.ships ?? []))], visit),
      );
    };
    /** @param {string} title @param {import("./timeline.js").Entry[]} entries */
    const list = (title, entries) => [
      h("h3", title),
      entries.length ? h("ol.history", { "aria-label": title }, entries.map(line)) : note("None yet."),
    ];
    refresh(into, [vessel, damage.length, commands[0]?.time], () => [
      list("Damage taken", damage),
      list("Commands", commands),
    ]);
  }
}

/** @param {Playback} playback @param {AbortSignal} signal */
function transport(playback, signal) {
  const { timeline } = playback;
  const { duration } = timeline;
  const play = button("Pause", () => playback.toggle(), { class: "primary play" });
  const position = h("output");
  const scrubber = h("input", { type: "range", max: duration, step: "any", "aria-label": "Position" });
  scrubber.addEventListener("input", () => timeline.seek(scrubber.valueAsNumber));
  const speed = select(
    SPEEDS.map((factor) => [String(factor), `${factor}×`]),
    "1",
    (factor) => {
      playback.speed = +factor;
    },
  );
  speed.ariaLabel = "Speed";
  const marks = timeline.marks.map(({ time, colour }) =>
    h("i", { "--share": time / duration, "--team": colour, class: !colour && "round" }),
  );

  const animate = () => {
    if (signal.aborted) return;
    requestAnimationFrame(animate);
    playback.advance();
  };
  requestAnimationFrame(animate);
  every(100, signal, () => {
    scrubber.valueAsNumber = timeline.time;
    scrubber.ariaValueText = moment(timeline.time);
    setText(position, `${moment(timeline.time)} / ${clock(duration)}`);
    setText(play, playback.playing ? "Pause" : "Play");
  });
  const jump = (/** @type {number} */ ms) => () => timeline.seek(timeline.time + ms);
  const stepping = { ",": () => playback.step(-1), ".": () => playback.step(1) };
  shortcuts(
    { " ": () => playback.toggle(), arrowleft: jump(-JUMP_MS), arrowright: jump(JUMP_MS), ...stepping },
    signal,
  );
  return h(
    "div.panel.transport",
    button("‹", stepping[","], { "aria-label": "Step back" }),
    play,
    button("›", stepping["."], { "aria-label": "Step forward" }),
    h("div.scrubber", h("div.marks", marks), scrubber),
    position,
    speed,
  );
}

/** @param {Blob} file @param {AbortSignal} signal @param {string} [id] of the match, if this server has it */
export async function replayScreen(file, signal, id) {
  const playback = new Playback(new Timeline(await readReplay(file)));
  const links = [
    !playback.timeline.result && tag("cut short", "warn"),
    id && matchLink("Results", "result", id),
    h("a.button", { href: "#replays" }, "Replays"),
  ];
  const below = transport(playback, signal);
  return new Theatre(playback, signal).layout({ links, below });
}
