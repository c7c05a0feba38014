/** The panels over any battle: the clock, the scoreboard, the turn, the news and the banner. */
import { h, refresh, setText, setVariable } from "../lib/dom.js";
import { number, t } from "../lib/language.js";
import { badge, emblem, looksOf } from "../lib/looks.js";
import { button, note } from "../lib/widgets.js";
import { clock, endingText, matchTitle, verdict } from "../lib/words.js";
import { roundLeft, timeLeft } from "../scene/progress.js";
import { standing } from "../scene/standing.js";
import { beaconChip, scoreboard } from "./scoreboard.js";

/** @type {Wire.Phase[]} */
const PHASES = ["DEPLOYMENT", "REINFORCEMENT", "OPERATIONS"];
const URGENT_MS = 10_000;

/** @param {Progress} progress @param {number} now */
function turnClocks(progress, now) {
  const { turn, state } = progress.match;
  if (!turn || state !== "ROUND_ONGOING") return null;
  const { player, phase, away } = turn;
  const left = (/** @type {number} */ ms) => clock(timeLeft(progress, ms, progress.turnAt, now));
  const clocks = Object.entries(turn.clocksMs).map(([name, ms]) => [
    name,
    (name === player && !away ? left : clock)(ms),
  ]);
  return { player, phase, away, clocks, idle: left(turn.idleLeftMs), why: [...progress.turnNotes.values()] };
}

/** @param {NonNullable<ReturnType<typeof turnClocks>>} turn */
function turnPanel({ player, phase, away, clocks, idle, why }) {
  /** @param {string} name @param {string} time @param {string | false} kind */
  const line = (name, time, kind) => h("div.timer", { class: kind }, h("bdi", name), h("b", time));
  return [
    h(
      "ol.phases",
      PHASES.map((name) => h("li", { "aria-current": name === phase && "step" }, t(`phase.${name}`))),
    ),
    clocks.map(([name, time]) => line(name, time, name === player && "active")),
    line(t(away ? "hud.takeover" : "hud.idle"), idle, "idle"),
    why.map(note),
  ];
}

/** The figures that decided a round which both sides outlived, such as "120 – 80 damage dealt". @param {Progress} progress */
function margin(progress) {
  const { figure, values, reason } = standing(progress);
  const [best, next] = Object.values(values).sort((a, b) => b - a);
  return reason === figure && `${number(best)} – ${number(next)} ${t(`figure.${figure}`)}`;
}

/** The words across the middle, and the team that they honour.
 * @param {Progress} progress @param {number} now @returns {[string, string, (string | null)?] | null} */
export function announcement(progress, now) {
  const { match, result, roundWinner } = progress;
  const round = { number: match.roundNumber };
  /** @param {string} words @param {string | null} winner */
  const justified = (words, winner) =>
    [words, winner === standing(progress).leader && margin(progress)].filter(Boolean).join(" · ");
  if (result) {
    const { ending, winner } = result;
    const byFigures = match.maxRounds === 1 && ["time", "points"].includes(ending);
    return [verdict(result), byFigures ? justified(endingText(ending), winner) : endingText(ending), winner];
  }
  if (match.paused) return [t("banner.paused"), t(`banner.${match.paused}`)];
  if (match.state === "MATCH_STARTING") return [t("banner.standBy"), t("banner.notStarted")];
  if (match.state === "ROUND_STARTING") {
    return [String(Math.ceil((roundLeft(progress, now) ?? 0) / 1000) || t("banner.go")), t("hud.round", round)];
  }
  if (roundWinner === undefined) return null;
  if (roundWinner === null) return [t("lead.level"), t("banner.nobody")];
  return [roundWinner, justified(t("banner.takesRound", round), roundWinner), roundWinner];
}

/** @param {Wire.Match} match @param {ReturnType<typeof standing>} race */
function roundTitle({ turn, roundNumber, maxRounds, scoreLimit }, { figure, target }) {
  if (turn) return t("hud.toPlay", { player: turn.player });
  if (maxRounds > 1)
    return `${t("hud.round", { number: roundNumber || 1 })} · ${t("mode.firstTo", { count: scoreLimit })}`;
  if (target !== null) return t("hud.target", { count: target });
  return t(figure === "hull" ? "hud.lastFleet" : "hud.lastOrDamage");
}

export class Hud {
  #title = h("h1");
  #round = h("p.round");
  #clock = h("p.clock", { role: "timer" });
  #turn = h("section.turn", { "aria-label": t("hud.turn") });
  #lead = h("p.lead");
  #teams = h("ol.scoreboard", { "aria-label": t("hud.scoreboard") });
  #beacons = h("ol.beacons", { "aria-label": t("hud.beacons") });
  board = [
    h("header.timepiece", this.#title, this.#clock, this.#round),
    this.#turn,
    h("div.race", this.#beacons, this.#lead),
    this.#teams,
  ];
  banner = h("div.banner", { role: "status" });
  news = h("ol.news", { "aria-label": t("hud.events") });
  #actions;

  /** @param {{inspect?: (vessel: number) => void, visit?: (beacon: Beacon) => void}} [actions] for a click on the news
   *   about a vessel, and on a beacon's letter */
  constructor(actions = {}) {
    this.#actions = actions;
  }

  /**
   * @param {Progress} progress @param {Headline[]} headlines
   * @param {Pick<Scene, "ships" | "beacons">} known a player passes no ships @param {number} now
   */
  update(progress, headlines, { ships, beacons }, now) {
    const { match } = progress;
    const lookOf = looksOf(match.teams);
    const race = standing(progress);
    const left = match.state === "ROUND_ONGOING" ? roundLeft(progress, now) : null;
    const time = left === null ? t(`clock.${match.state}`) : clock(left);
    setText(this.#title, matchTitle(match));
    setText(this.#round, roundTitle(match, race));
    setText(this.#clock, match.turn ? t("clock.turn", { number: match.turn.number }) : time);
    this.#clock.classList.toggle("urgent", left !== null && left < URGENT_MS);
    this.#teams.classList.toggle("crowded", match.players.length > (match.turn ? 2 : 4));

    setText(this.#lead, match.state === "ROUND_ONGOING" ? race.words : "\u00a0");
    setVariable(this.#lead, "--team", race.leader === null ? "var(--muted)" : lookOf(race.leader).colour);
    const hulls = ships.map(({ hp }) => hp);
    refresh(this.#teams, [match.teams, match.players, race, hulls], () => scoreboard(progress, race, ships));
    refresh(this.#beacons, beacons, () => beacons.map((beacon) => beaconChip(beacon, this.#actions.visit)));
    const turn = turnClocks(progress, now);
    refresh(this.#turn, turn, () => turn && turnPanel(turn));

    const words = announcement(progress, now);
    refresh(this.banner, words, () => {
      if (!words) return null;
      const look = words[2] ? lookOf(words[2]) : null;
      return h("div", { "--team": look?.colour }, look && emblem(look), h("strong", words[0]), h("span", words[1]));
    });

    const edition = headlines.map(({ when, parts }) => [when, parts.length]);
    refresh(this.news, edition, () => headlines.toReversed().map((headline) => h("li", this.#line(headline))));
  }

  /** @param {Headline} headline */
  #line({ parts, vessel }) {
    const words = parts.map((part) => (typeof part === "string" ? part : badge(part.label, part.look)));
    const { inspect } = this.#actions;
    return inspect && vessel !== undefined ? button(words, () => inspect(vessel)) : words;
  }
}
