/** The featured game, live or replayed, with the other games' scores beside it. */
import { direct } from "../battle/director.js";
import { Hud } from "../battle/hud.js";
import { Stage } from "../battle/stage.js";
import { h, refresh } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { stageName } from "../lib/listings.js";
import { Playback } from "../replay/playback.js";
import { winsOf } from "../standings/pairings.js";
import { roundOf } from "../standings/tournament.js";
import { drawCard, liveCard, pairingCard } from "./cards.js";
import { roundIn } from "./facts.js";
import { turnTo } from "./pages.js";

/** @typedef {import("./facts.js").Facts} Facts */
/** @typedef {{feed: import("../scene/feed.js").Feed, now: () => number}} Source */

/** Of the names on the map, unless the screen is a phone's. */
const TEXT_SCALE = 1.35;

/** It names the leader, since the teams change sides from game to game.
 * @param {Api.Pairing} pairing @param {number} count */
function seriesScore(pairing, count) {
  const teams = pairing.teams.toSorted((a, b) => winsOf(pairing, b) - winsOf(pairing, a));
  const [most, fewest] = teams.map((team) => winsOf(pairing, team));
  return t(most === fewest ? "game.series" : "game.seriesLed", { count, team: teams[0], wins: `${most}–${fewest}` });
}

/** @param {Wire.Match} match @param {Facts} facts @param {boolean} live */
function titles({ id, label, mode, kind }, facts, live) {
  const place = facts.places.get(id);
  if (!place) {
    const setting = id.startsWith("ladder-")
      ? t("ladder.title")
      : t(kind === "official" ? "game.official" : "board.practice");
    return [label ?? setting, mode, ""];
  }
  const { tournament, stage, pairing } = place;
  const series = live && tournament.bestOf > 1 ? seriesScore(pairing, tournament.bestOf) : "";
  return [tournament.name, stage.name === "round" ? roundOf(tournament, stage) : stageName(stage), series];
}

/** The rest of its round, then the games of other tournaments. @param {string} id @param {Facts} facts */
function otherGames(id, facts) {
  const place = facts.places.get(id);
  const round = (place && roundIn(place.tournament, place.stage.number)?.pairings) || [];
  const beside = round.filter((pairing) => pairing !== place?.pairing && pairing.teams.length === 2);
  const own = new Set(round.flatMap(({ games }) => games.map(({ match }) => match)));
  const elsewhere = facts.live.games.filter(({ match }) => match !== id && !own.has(match));
  return [
    ...beside
      .sort((a, b) => +a.decided - +b.decided)
      .map((pairing) => pairingCard(pairing, place?.tournament.bestOf ?? 1, facts)),
    ...elsewhere.map((game) => ({ ...liveCard(game), remark: game.label ?? t("game.official") })),
  ];
}

export class GameScreen {
  /** @type {Source | null} */
  #source = null;
  /** The source that the camera was last set up for. @type {unknown} */
  #framed = null;
  #hud = new Hud();
  #heading = h("header.billing");
  #rerun = h("p.rerun", t("listing.replay"));
  #othersTitle = h("h2", t("game.others"));
  #others = h("ol.paged.others", { "aria-label": t("game.others") });
  #stage;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#stage = new Stage(signal, false);
    this.#stage.animate((_, elapsed) => this.#paint(elapsed));
    const { board, banner, news } = this.#hud;
    // Under the map, where a long name has room.
    const race = board.find((part) => part.matches(".race"));
    const left = [this.#heading, board.filter((part) => part !== race)];
    this.element = this.#stage.layout({
      left,
      over: banner,
      below: race,
      right: [this.#rerun, this.#othersTitle, this.#others, news],
    });
  }

  /** @param {Source} source @param {number} page of the lists that are too long @param {Facts} facts */
  show(source, page, facts) {
    const { progress, headlines, scene } = source.feed;
    if (!progress || !scene) return;
    this.#source = source;
    const live = !(source instanceof Playback);
    const [subject, title, series] = titles(progress.match, facts, live);
    refresh(this.#heading, [subject, title, series], () => [
      h("p.subject", h("bdi", subject)),
      h("h1", title),
      series && h("p", series),
    ]);
    this.#rerun.hidden = live;
    this.#hud.update(progress, headlines, scene, source.now());
    const others = live ? otherGames(progress.match.id, facts) : [];
    this.#othersTitle.hidden = !others.length;
    refresh(this.#others, others, () => others.map(drawCard));
    for (const list of this.element.querySelectorAll(".others, .crowded")) turnTo(list, page);
  }

  stop() {
    this.#source = this.#framed = null;
  }

  /** @param {number} elapsed */
  #paint(elapsed) {
    const source = this.#source;
    if (source instanceof Playback) source.advance();
    const scene = source?.feed.scene;
    if (!scene) return;
    const camera = this.#stage.fit(scene.size);
    direct(camera, scene, this.#framed === source ? elapsed : Infinity);
    if (camera.frame.height) this.#framed = source;
    this.#stage.textScale = innerWidth > innerHeight ? TEXT_SCALE : 1;
    this.#stage.draw(scene, source.now());
  }
}
