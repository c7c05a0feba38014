/** The panels over any battle: the clock, the scoreboard, the turn, the news and the banner. */
import { h, refresh, setText } from "../lib/dom.js";
import { badge, emblem, looksOf } from "../lib/looks.js";
import { meter, note, tag } from "../lib/widgets.js";
import { clock, count, ENDINGS, matchTitle, verdict } from "../lib/words.js";
import { timeLeft } from "../scene/progress.js";

/** @type {Wire.Phase[]} */
const PHASES = ["DEPLOYMENT", "REINFORCEMENT", "OPERATIONS"];
const URGENT_MS = 10_000;
/** What stands in for the clock. @type {Record<Wire.MatchState, string>} */
const UNTIMED = {
  MATCH_STARTING: "Soon",
  ROUND_STARTING: "Ready",
  ROUND_ONGOING: "Live",
  ROUND_ENDING: "Over",
  MATCH_ENDED: "Final",
};

/** @param {Progress} progress @param {number} now */
function roundLeft(progress, now) {
  const { leftMs } = progress.match;
  return leftMs === null ? null : timeLeft(progress, leftMs, progress.matchAt, now);
}

/** @param {Wire.Player} player */
function absence({ status, connected }) {
  if (status !== "playing") return tag(status, "warn");
  return connected ? null : tag("offline", "warn");
}

/** @param {Progress} progress @param {Ship[]} ships empty for a player, who may not know the fleets */
function scoreboard({ match, peaks }, ships) {
  const lookOf = looksOf(match.teams);
  return match.teams.map(({ name, score }) => {
    const look = lookOf(name);
    const players = match.players.filter(({ team }) => team === name);
    const rows = players.map((player) => {
      const fleet = ships.filter((ship) => ship.player === player.name);
      const full = fleet.reduce((sum, { maxHp }) => sum + maxHp, 0) || peaks[player.name] || 1;
      const hp = fleet.length ? fleet.reduce((sum, ship) => sum + ship.hp, 0) : player.hp;
      const pips = fleet.map((ship) => h("span", { class: !ship.hp && "lost" }, emblem(look)));
      return h(
        "div.player",
        h("div.row.tight", player.name !== name && h("bdi", player.name), absence(player)),
        h("div.gauge", meter(hp / full), h("b", hp)),
        h(
          "div.detail",
          h("span.pips", pips),
          `${count(player.stats.kills, "kill")} · ${player.stats.damageDealt} dealt`,
        ),
      );
    });
    const out = match.roundNumber > 0 && players.every(({ hp }) => !hp);
    const head = h("div.head", badge(name, look), match.maxRounds > 1 && h("b.score", score));
    return h("li.team", { "--team": look.colour, class: out && "out" }, head, rows);
  });
}

/** @param {Progress} progress @param {number} now */
function turnClocks(progress, now) {
  const { turn, state } = progress.match;
  if (!turn || state !== "ROUND_ONGOING") return null;
  const left = (/** @type {number} */ ms) => clock(timeLeft(progress, ms, progress.turnAt, now));
  const clocks = Object.entries(turn.clocksMs).map(([name, ms]) => [name, name === turn.player ? left(ms) : clock(ms)]);
  return {
    player: turn.player,
    phase: turn.phase,
    clocks,
    idle: left(turn.idleLeftMs),
    why: [...progress.turnNotes.values()],
  };
}

/** @param {NonNullable<ReturnType<typeof turnClocks>>} turn */
function turnPanel({ player, phase, clocks, idle, why }) {
  /** @param {string} name @param {string} time @param {string | false} kind */
  const line = (name, time, kind) => h("div.timer", { class: kind }, h("bdi", name), h("b", time));
  return [
    h(
      "ol.phases",
      PHASES.map((name) => h("li", { "aria-current": name === phase && "step" }, name.toLowerCase())),
    ),
    clocks.map(([name, time]) => line(name, time, name === player && "active")),
    line("Idle timer", idle, "idle"),
    why.map(note),
  ];
}

/** The words across the middle, and the team that they honour.
 * @param {Progress} progress @param {number} now @returns {[string, string, (string | null)?] | null} */
function announcement(progress, now) {
  const { match, result, roundWinner } = progress;
  if (result) return [verdict(result), ENDINGS[result.ending], result.winner];
  if (match.paused)
    return [
      "Paused",
      match.paused === "restart" ? "The server restarted and waits for its pilots" : "by the organiser",
    ];
  if (match.state === "MATCH_STARTING") return ["Stand by", "The match has not started"];
  if (match.state === "ROUND_STARTING") {
    return [String(Math.ceil((roundLeft(progress, now) ?? 0) / 1000) || "Go"), `Round ${match.roundNumber}`];
  }
  if (roundWinner === undefined) return null;
  return [
    roundWinner ?? "Level",
    roundWinner ? `takes round ${match.roundNumber}` : "Nobody takes the round",
    roundWinner,
  ];
}

/** @param {Wire.Match} match */
function roundTitle({ turn, roundNumber, maxRounds, scoreLimit }) {
  if (turn) return `${turn.player} to play`;
  return maxRounds > 1 ? `Round ${roundNumber || 1} · first to ${scoreLimit}` : "Last fleet flying wins";
}

export class Hud {
  #title = h("h1");
  #round = h("p.round");
  #clock = h("p.clock", { role: "timer" });
  #turn = h("section.turn", { "aria-label": "Turn" });
  #teams = h("ol.scoreboard", { "aria-label": "Scoreboard" });
  board = [h("header.timepiece", this.#title, this.#clock, this.#round), this.#turn, this.#teams];
  banner = h("div.banner", { role: "status" });
  news = h("ol.news", { "aria-label": "Events" });

  /** @param {Progress} progress @param {Headline[]} headlines @param {Ship[]} ships @param {number} now */
  update(progress, headlines, ships, now) {
    const { match } = progress;
    const left = match.state === "ROUND_ONGOING" ? roundLeft(progress, now) : null;
    const untimed = UNTIMED[match.state];
    setText(this.#title, matchTitle(match));
    setText(this.#round, roundTitle(match));
    setText(this.#clock, match.turn ? `Turn ${match.turn.number}` : left === null ? untimed : clock(left));
    this.#clock.classList.toggle("urgent", left !== null && left < URGENT_MS);
    this.#teams.classList.toggle("crowded", match.players.length > (match.turn ? 2 : 4));

    const hulls = ships.map(({ hp }) => hp);
    refresh(this.#teams, [match.teams, match.players, hulls], () => scoreboard(progress, ships));
    const turn = turnClocks(progress, now);
    refresh(this.#turn, turn, () => turn && turnPanel(turn));

    const words = announcement(progress, now);
    refresh(this.banner, words, () => {
      if (!words) return null;
      const look = words[2] ? looksOf(match.teams)(words[2]) : null;
      return h("div", { "--team": look?.colour }, look && emblem(look), h("strong", words[0]), h("span", words[1]));
    });

    /** @param {Headline["parts"][number]} part */
    const phrase = (part) => (typeof part === "string" ? h("span", part) : badge(part.label, part.look));
    const edition = headlines.map(({ when, parts }) => [when, parts.length]);
    refresh(this.news, edition, () => headlines.toReversed().map(({ parts }) => h("li", parts.map(phrase))));
  }
}
