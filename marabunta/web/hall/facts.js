/** All that the projector knows of the contest, kept up to date. */
import { get, Keyholder, refusedAs } from "../lib/http.js";
import { poll } from "../lib/shell.js";
import { SPECTATOR_KEY } from "../watch/spectator.js";
import { pageMs } from "./tools.js";

const REFRESH_MS = 1000;
/** How many of the teams that play outside any tournament or ladder are listed. */
const LEADERS = 40;

/** @typedef {{tournament: Api.Tournament, stage: Api.Stage, pairing: Api.Pairing}} Place */

const spectator = new Keyholder(SPECTATOR_KEY, (path) => path);

/** Without the spectator key, where keys are needed, it has no scores. @returns {Promise<Api.Live>} */
async function liveGames() {
  try {
    if (spectator.key) return await spectator.get("live");
  } catch (error) {
    if (!refusedAs(error, "unauthorised")) throw error;
  }
  return get("live");
}

export class Facts {
  /** Those under way and the last that finished, the latest to change first. @type {Api.Tournament[]} */
  tournaments = [];
  /** @type {Api.Live} */
  live = { now: 0, pinned: null, games: [] };
  /** @type {Api.Ladder | null} */
  ladder = null;
  /** Of all matches, while there is no other table. @type {Api.Standing[]} */
  standings = [];
  /** @type {Pick<Wire.LobbyChanged, "modes" | "rooms">} */
  lobby = { modes: [], rooms: [] };
  /** Where each game of `tournaments` stands. @type {Map<string, Place>} */
  places = new Map();
  #heardAt = 0;

  /** @param {import("../lib/link.js").Link} link @param {AbortSignal} signal */
  async follow(link, signal) {
    link.listen((event) => {
      if (event.type === "hello") link.send("lobby.watch");
      if (event.type === "lobby.changed") this.lobby = event;
      if (event.type === "closed") this.lobby = { ...this.lobby, rooms: [] };
    }, signal);
    await link.request("lobby.watch");
    await poll(Math.min(REFRESH_MS, pageMs() / 2), signal, () => this.#load());
  }

  /** In seconds since 1970, by the server's clock, since the projector's may be wrong. */
  get now() {
    return this.live.now + (performance.now() - this.#heardAt) / 1000;
  }

  async #load() {
    /** @type {[Api.Live, Api.Ladder]} */
    const [live, ladder] = await Promise.all([liveGames(), get("ladder")]);
    const heardAt = performance.now();
    // After the games, or one that has just begun could come on before its round is known.
    /** @type {Api.TournamentSummary[]} */
    const all = await get("contest");
    const begun = all.filter(({ state }) => state !== "created").sort((a, b) => b.changedAt - a.changedAt);
    const lastFinished = begun.find(({ state }) => state === "finished");
    const known = new Map(this.tournaments.map((tournament) => [tournament.name, tournament]));
    // One that was followed stays, or of two that finish together only one would be crowned.
    const followed = begun.filter((each) => each.state !== "finished" || each === lastFinished || known.has(each.name));
    const tournaments = await Promise.all(
      followed.map(({ name, revision, format }) => {
        const before = known.get(name);
        if (before?.revision === revision) return before;
        return get("tournament", { name, first: format === "knockout" ? "" : "-2" });
      }),
    );
    const used = ladder.status.state !== "closed";
    this.standings = used || begun.length ? [] : await get("standings", { limit: String(LEADERS) });
    [this.tournaments, this.live, this.#heardAt, this.ladder] = [tournaments, live, heardAt, used ? ladder : null];
    this.places = new Map(this.tournaments.flatMap(placesIn));
  }
}

/** @param {Api.Tournament} tournament @returns {[string, Place][]} */
function placesIn(tournament) {
  return tournament.rounds.flatMap((pairings, index) =>
    pairings.flatMap((pairing) => {
      const round = tournament.stages[index];
      const stage = pairing.thirdPlace ? { ...round, name: /** @type {const} */ ("third place") } : round;
      return pairing.games.map(({ match }) => /** @type {[string, Place]} */ ([match, { tournament, stage, pairing }]));
    }),
  );
}

/** None if it is not drawn, or was not fetched. @param {Api.Tournament} tournament @param {number} number */
export function roundIn({ rounds, stages, firstRound }, number) {
  const pairings = rounds[number - firstRound];
  return pairings ? { stage: stages[number - firstRound], pairings } : null;
}
