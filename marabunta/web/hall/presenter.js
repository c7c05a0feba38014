/** Puts the programme on the screen, one item after another, with nobody at the controls. */
import { Refusal, refusedAs } from "../lib/http.js";
import { openMatch } from "../replay/open.js";
import { Playback } from "../replay/playback.js";
import { standing } from "../scene/standing.js";
import { requestWithKey, Spectator } from "../watch/spectator.js";
import { BoardScreen } from "./board-screen.js";
import { GameScreen } from "./game-screen.js";
import { Programme, RANK } from "./programme.js";
import { pageMs } from "./tools.js";

/** @typedef {import("./programme.js").Item} Item */
/** @typedef {Promise<"whole" | "cut" | "shelved">} Showing */

const BEAT_MS = 200;
/** In pages' time: the least that a board stays up, so that none flashes by. */
const GLANCE = 0.4;
/** In pages' time: how long a game may go with no hit and no point, and the longest that a replay takes. */
const [PATIENCE, LONGEST_REPLAY] = [4, 10];
/** How long the hall is kept waiting by a question about the key, or by a feed that never comes. */
const [KEY_MS, FEED_MS] = [45_000, 5000];

function stopwatch() {
  const start = performance.now();
  return () => performance.now() - start;
}

/** A request for the spectator key must not stay over the boards all day. @template T @param {Promise<T>} asking */
function briefly(asking) {
  const timer = setTimeout(() => document.querySelector("dialog")?.close(), KEY_MS);
  return asking.finally(() => clearTimeout(timer));
}

export class Presenter {
  #boards = new BoardScreen();
  #lost = "";
  #facts;
  #link;
  #signal;
  #programme;
  #game;
  #spectator;

  /** @param {import("./facts.js").Facts} facts @param {import("../lib/link.js").Link} link @param {AbortSignal} signal */
  constructor(facts, link, signal) {
    this.#facts = facts;
    this.#link = link;
    this.#signal = signal;
    this.#programme = new Programme(facts);
    this.#game = new GameScreen(signal);
    this.#spectator = new Spectator(link, signal, (match) => {
      this.#lost = match;
    });
    this.screens = [this.#boards.element, this.#game.element];
    this.#reveal(this.#boards);
  }

  async run() {
    while (await this.#beat()) {
      const item = this.#programme.next();
      /** @type {Awaited<Showing>} */
      const how = await this.#present(item).catch((error) => {
        if (!(error instanceof Refusal)) reportError(error);
        if (refusedAs(error, "invalid_key")) this.#programme.blind = true;
        return refusedAs(error, "offline") ? "cut" : "shelved";
      });
      this.#programme.done(item, how);
      this.#spectator.stop();
    }
  }

  /** @param {Item} item @returns {Showing} */
  async #present(item) {
    if (item.boards) return this.#presentBoards(item);
    if (item.replay) return this.#replay(item, item.replay);
    if (item.watch) return this.#watch(item, item.watch);
    const { match } = await briefly(requestWithKey(this.#link, "match.exhibition", { mode: item.exhibition }));
    return this.#watch({ ...item, watch: match ?? "" }, match ?? "");
  }

  /** @param {Item} item @returns {Showing} */
  async #presentBoards(item) {
    const total = stopwatch();
    let { boards = [] } = item;
    for (let index = 0; index < boards.length; index++) {
      const elapsed = stopwatch();
      this.#reveal(this.#boards);
      for (;;) {
        const page = Math.floor(elapsed() / pageMs());
        const pages = this.#boards.show(boards[index], page, this.#facts);
        if (!(await this.#beat()) || elapsed() >= pages * pageMs()) break;
        const fresh = this.#programme.review(item, total());
        if (!fresh && elapsed() > GLANCE * pageMs()) return "cut";
        boards = fresh?.boards ?? boards;
      }
    }
    return "whole";
  }

  /** @param {Item} item @param {string} id @returns {Showing} */
  async #watch(item, id) {
    const spectator = this.#spectator;
    this.#lost = "";
    await briefly(spectator.watch(id));
    const elapsed = stopwatch();
    let [tally, quiet] = ["", stopwatch()];
    while (await this.#beat()) {
      const { progress, scene } = spectator.feed;
      if (progress?.match.id !== id || !scene) {
        if (elapsed() > FEED_MS) return "shelved";
        continue;
      }
      this.#showGame(spectator, elapsed());
      if (progress.result) {
        // A game that was over as soon as it came on has not been seen.
        const how = elapsed() > GLANCE * pageMs() ? "whole" : "cut";
        await this.#applaud(spectator);
        return how;
      }
      const now = JSON.stringify([standing(progress).values, progress.match.players.map(({ hp }) => hp)]);
      if (now !== tally) [tally, quiet] = [now, stopwatch()];
      const dull = quiet() > PATIENCE * pageMs();
      if (this.#lost === id) return "shelved";
      // Its result is being stored, and comes next.
      if (progress.match.state === "MATCH_ENDED") continue;
      if (!this.#programme.review(item, elapsed(), dull)) return dull && item.rank < RANK.official ? "shelved" : "cut";
    }
    return "cut";
  }

  /** @param {Item} item @param {string} id @returns {Showing} */
  async #replay(item, id) {
    const playback = new Playback(await openMatch(id));
    playback.speed = Math.max(1, playback.timeline.duration / (LONGEST_REPLAY * pageMs()));
    const elapsed = stopwatch();
    while (playback.playing) {
      // A window that is out of sight gets no frames.
      playback.advance();
      this.#showGame(playback, elapsed());
      if (!(await this.#beat()) || !this.#programme.review(item, elapsed())) return "cut";
    }
    await this.#applaud(playback);
    return "whole";
  }

  /** @param {import("./game-screen.js").Source} source */
  async #applaud(source) {
    const elapsed = stopwatch();
    do this.#showGame(source, 0);
    while ((await this.#beat()) && elapsed() < pageMs());
  }

  /** @param {import("./game-screen.js").Source} source @param {number} ms since it came on */
  #showGame(source, ms) {
    this.#reveal(this.#game);
    this.#game.show(source, Math.floor(ms / pageMs()), this.#facts);
  }

  /** @param {BoardScreen | GameScreen} screen */
  #reveal(screen) {
    for (const each of this.screens) each.hidden = each !== screen.element;
    if (screen !== this.#game) this.#game.stop();
  }

  /** A moment's wait. False once the view has ended. */
  async #beat() {
    await new Promise((resolve) => setTimeout(resolve, Math.min(BEAT_MS, pageMs() / 5)));
    return !this.#signal.aborted;
  }
}
