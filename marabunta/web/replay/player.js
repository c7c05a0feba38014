/** The screen of a replay, and its transport controls. */
import { drawNote } from "../draw/notes.js";
import { every, h, setText, shortcuts } from "../lib/dom.js";
import { number, t } from "../lib/language.js";
import { matchLink, remarks } from "../lib/listings.js";
import { button, select, tag } from "../lib/widgets.js";
import { clock, moment, verdict } from "../lib/words.js";
import { Theatre } from "../watch/theatre.js";
import { showHistory } from "./history.js";
import { Notebook } from "./notebook.js";
import { notesPanel } from "./notes.js";
import { openReplay } from "./open.js";
import { Playback } from "./playback.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const JUMP_MS = 5000;
/** How the ids of the ladder's games begin. They have a replay, but no page of results. */
const LADDER_GAME = "ladder-";

/** @param {Playback} playback @param {AbortSignal} signal */
function transport(playback, signal) {
  const { timeline } = playback;
  const { duration } = timeline;
  const play = button(t("replay.pause"), () => playback.toggle(), { class: "primary play" });
  const [position, ticks] = [h("span"), h("small")];
  const scrubber = h("input", { type: "range", max: duration, step: "any", "aria-label": t("replay.position") });
  scrubber.addEventListener("input", () => timeline.seek(scrubber.valueAsNumber));
  const speed = select(
    SPEEDS.map((factor) => [String(factor), `${number(factor)}×`]),
    "1",
    (factor) => {
      playback.speed = +factor;
    },
  );
  speed.ariaLabel = t("replay.speed");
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
    const tick = timeline.feed.tickAt(timeline.time);
    setText(ticks, tick === null ? "" : t("replay.tick", { tick: String(tick) }));
    setText(play, t(playback.playing ? "replay.pause" : "replay.play"));
  });
  const jump = (/** @type {number} */ ms) => () => timeline.seek(timeline.time + ms);
  const stepping = { ",": () => playback.step(-1), ".": () => playback.step(1) };
  shortcuts(
    { " ": () => playback.toggle(), arrowleft: jump(-JUMP_MS), arrowright: jump(JUMP_MS), ...stepping },
    signal,
  );
  return h(
    "div.panel.transport",
    button("‹", stepping[","], { "aria-label": t("replay.back") }),
    play,
    button("›", stepping["."], { "aria-label": t("replay.forward") }),
    h("div.scrubber", h("div.marks", marks), scrubber),
    h("output", position, ticks),
    speed,
  );
}

/** @param {Api.MatchSummary} summary */
function disputeNote(summary) {
  const stands = summary.corrected && t("replay.ruling", { verdict: verdict(summary) });
  return h("p.ruling", { role: "note" }, [stands, ...remarks(summary)].filter(Boolean).join(" "));
}

/** @param {Blob} file @param {AbortSignal} signal @param {string} [id] of the match, if this server has it */
export async function replayScreen(file, signal, id) {
  const { timeline, notes, disputed } = await openReplay(file);
  const playback = new Playback(timeline);
  const notebook = new Notebook(timeline);
  notebook.add(notes);
  const theatre = new Theatre(playback, signal, {
    showHistory: (vessel, into) => showHistory(playback, vessel, into),
    drawOver: (brush) => notebook.page && drawNote(brush, notebook.page),
  });
  const links = [
    !timeline.result && tag(t("replay.cutShort"), "warn"),
    id && !id.startsWith(LADDER_GAME) && matchLink(t("link.results"), "result", id),
    h("a.button", { href: "#replays" }, t("nav.replays")),
  ];
  const below = [disputed && disputeNote(disputed), transport(playback, signal)];
  const panel = notesPanel(playback, notebook, signal, id);
  // On a phone the left column is above the map, which would jump as the notes grow and shrink.
  const stacked = matchMedia("(width < 860px)").matches;
  return theatre.layout(stacked ? { links, below: [below, panel] } : { links, below, left: panel });
}
