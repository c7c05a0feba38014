/** Chooses what the hall sees. It draws nothing. */
import { thisTab } from "../lib/memory.js";
import { ladderBoard, practiceBoard, upcomingBoard, welcomeBoard } from "./boards.js";
import { news, standby } from "./story.js";
import { fillsGaps, pageMs } from "./tools.js";

/**
 * @typedef {object} Content one of: boards, a match to watch or to replay, or a mode for house bots to fight in
 * @property {string} key
 * @property {import("./boards.js").Board[]} [boards] @property {string} [watch] @property {string} [replay]
 * @property {string} [exhibition]
 */
/** @typedef {Content & {rank: number}} Item */

/** What matters more comes first. Among equals, what has waited longest does. */
export const RANK = { pinned: 6, final: 5, news: 4, official: 3, standby: 2, practice: 1, filler: 0 };
/** How long the screen belongs to a tournament that has finished, and how long its end is news to a hall that missed it. */
const [CEREMONY_SECONDS, NEWS_SECONDS] = [300, 1800];
/** In pages' time: how long a game may keep others waiting, and how long one in which nothing happens is left alone. */
const [LONGEST_TURN, SHELVED] = [12, 8];
const REMEMBERED = 200;

/** @param {number} rank @param {Content[]} contents @returns {Item[]} */
const at = (rank, contents) => contents.map((content) => ({ ...content, rank }));

/** @param {import("./boards.js").Board} board */
const alone = (board) => ({ key: board.kind, boards: [board] });

/** @param {Wire.Room} room */
const watching = ({ id }) => ({ key: id, watch: id });

export class Programme {
  /** Set once the server has refused live positions. The boards and replays need no key. */
  blind = false;
  /** The games that the hall has watched to their end, and the news that it has been told. A reload keeps them. */
  #seen = new Set(thisTab.get("hallSeen", /** @type {string[]} */ ([])));
  /** When each item, and a game of each tournament, was last on. @type {Map<string, number>} */
  #shownAt = new Map();
  /** @type {Map<string, number>} */
  #shelvedUntil = new Map();
  /** A battle outside any tournament is followed by a board, or a busy server would never show one. */
  #boardDue = false;
  #facts;

  /** @param {import("./facts.js").Facts} facts */
  constructor(facts) {
    this.#facts = facts;
  }

  next() {
    const [first, ...rest] = this.#candidates();
    const board = this.#boardDue && first.rank <= RANK.practice && [first, ...rest].find(({ boards }) => boards);
    return board ? { ...board, rank: RANK.practice } : first;
  }

  /**
   * The item as it now stands, or nothing if it should give way.
   * @param {Item} item @param {number} ms how long it has been on @param {boolean} [dull] nothing is happening in it
   */
  review(item, ms, dull = false) {
    const candidates = this.#candidates();
    const rival = candidates.find(({ key }) => key !== item.key)?.rank ?? RANK.filler;
    const fresh = candidates.find(({ key }) => key === item.key);
    if (item.rank === RANK.pinned) return fresh;
    const long = ms > LONGEST_TURN * pageMs();
    if (item.watch && item.rank >= RANK.official) {
      if (rival === RANK.pinned || rival > Math.max(item.rank, RANK.news)) return undefined;
      return item.rank < RANK.final && rival >= RANK.official && (dull || long) ? undefined : item;
    }
    if (rival > item.rank || (item.watch && (dull || long))) return undefined;
    // News is told to its end, though the tournament has moved on.
    return item.boards && item.rank !== RANK.news ? fresh && { ...fresh, rank: item.rank } : item;
  }

  /** @param {Item} item @param {"whole" | "cut" | "shelved"} how it went */
  done(item, how) {
    const now = performance.now();
    const match = item.watch ?? item.replay;
    const tournament = this.#facts.places.get(match ?? "")?.tournament;
    for (const key of [item.key, `tournament:${tournament?.name}`]) this.#shownAt.set(key, now);
    for (const [key, until] of this.#shelvedUntil) if (until < now) this.#shelvedUntil.delete(key);
    for (const key of [...this.#shownAt.keys()].slice(0, -10 * REMEMBERED)) this.#shownAt.delete(key);
    this.#boardDue = !item.boards && item.rank <= RANK.practice;
    if (how === "shelved") this.#shelvedUntil.set(item.key, now + SHELVED * pageMs());
    if (how === "whole" && (match || item.rank === RANK.news)) this.#seen.add(match ?? item.key);
    // News that can't be shown, such as a game whose replay is gone, would be tried for ever.
    if (how === "shelved" && item.rank === RANK.news) this.#seen.add(item.key);
    thisTab.set("hallSeen", [...this.#seen].slice(-REMEMBERED));
  }

  /** All that could be shown, best first. There is always something. */
  #candidates() {
    const facts = this.#facts;
    const { rooms } = facts.lobby;
    const running = this.blind ? [] : rooms.filter(({ state }) => state.startsWith("ROUND"));
    const playing = running.filter(({ paused }) => !paused);
    // The lobby tells of a game a moment before its tournament does, and it must not come on unnamed.
    const known = (/** @type {Wire.Room} */ { id, label }) =>
      !label || facts.places.has(id) || facts.live.games.some(({ match }) => match === id);
    const official = playing
      .filter((room) => room.kind === "official" && known(room))
      .sort((a, b) => this.#compare(a, b));
    const finals = official.filter(({ id }) => facts.places.get(id)?.stage.name === "final");
    const practice = playing.filter(({ kind }) => kind !== "official" && kind !== "exhibition");
    const reserved = rooms.filter(
      ({ kind, label, state }) => kind === "official" && !label && state === "MATCH_STARTING",
    );

    const underWay = facts.tournaments.filter(({ state }) => state === "running");
    const endedWithin = (/** @type {number} */ seconds) =>
      facts.tournaments.filter(({ state, changedAt }) => state === "finished" && facts.now - changedAt < seconds);
    const told = [...endedWithin(NEWS_SECONDS).reverse(), ...underWay].flatMap((each) => news(each, facts, this.#seen));
    const waiting = (underWay.length ? underWay : endedWithin(CEREMONY_SECONDS)).flatMap((each) =>
      standby(each, facts),
    );
    const items = [
      ...at(RANK.pinned, this.#pinned(running)),
      ...at(RANK.final, finals.map(watching)),
      ...at(RANK.news, told).filter(({ key }) => !this.#seen.has(key)),
      ...at(RANK.official, official.map(watching)),
      ...this.#inTurn(at(RANK.standby, [...waiting, ...(reserved.length ? [alone(upcomingBoard(reserved))] : [])])),
      ...this.#inTurn(at(RANK.practice, practice.map(watching))),
      ...this.#inTurn(at(RANK.filler, this.#fillers(playing))),
    ];
    return items.filter(({ key }) => key === "welcome" || (this.#shelvedUntil.get(key) ?? 0) < performance.now());
  }

  /** @param {Wire.Room[]} running @returns {Content[]} */
  #pinned(running) {
    const { live, lobby } = this.#facts;
    const key = `pinned:${live.pinned}`;
    if (!live.pinned) return [];
    if (running.some(({ id }) => id === live.pinned)) return [{ key, watch: live.pinned }];
    return lobby.rooms.some(({ id }) => id === live.pinned) ? [] : [{ key, replay: live.pinned }];
  }

  /** @param {Wire.Room[]} playing @returns {Content[]} */
  #fillers(playing) {
    const { tournaments, ladder, standings, lobby } = this.#facts;
    const lastFinished = tournaments.find(({ state }) => state === "finished");
    const resting = tournaments.filter((each) => each.state === "paused" || each === lastFinished);
    const game = ladder?.games.find(({ id, replay }) => replay && !this.#seen.has(id));
    const begun = playing.find(({ kind }) => kind === "exhibition");
    const lively = lobby.modes.filter(({ turnBased, roundSeconds }) => roundSeconds && !turnBased);
    const mode = fillsGaps() && !this.blind && lively[Math.floor(Math.random() * lively.length)];
    const battle = game ? { replay: game.id } : begun ? { watch: begun.id } : mode && { exhibition: mode.name };
    return [
      ...resting.flatMap((each) => standby(each, this.#facts)),
      ...(ladder?.rows.length ? [alone(ladderBoard(ladder))] : []),
      alone(welcomeBoard()),
      ...(standings.length ? [alone(practiceBoard(standings))] : []),
      ...(battle ? [{ key: "filler", ...battle }] : []),
    ];
  }

  /** @param {Item[]} items */
  #inTurn(items) {
    return items.sort((a, b) => this.#lastOn(a.key) - this.#lastOn(b.key));
  }

  /** @param {string} key */
  #lastOn(key) {
    return this.#shownAt.get(key) ?? 0;
  }

  /** Tournaments take turns, then their games do, from the top of the table down. @param {Wire.Room} a @param {Wire.Room} b */
  #compare(a, b) {
    const [first, second] = [a, b].map(({ id }) => {
      const place = this.#facts.places.get(id);
      const order = place?.tournament.standings.map(({ team }) => team) ?? [];
      const depth = place?.pairing.teams.reduce((sum, team) => sum + order.indexOf(team), 0) ?? Infinity;
      return [this.#lastOn(`tournament:${place?.tournament.name}`), this.#lastOn(id), depth];
    });
    return first.map((value, index) => value - second[index]).find(Boolean) ?? 0;
  }
}
