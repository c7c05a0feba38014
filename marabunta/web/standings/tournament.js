/** One tournament: its champion, its bracket or a round, and its table. */
import { h, refresh } from "../lib/dom.js";
import { get, withQuery } from "../lib/http.js";
import { t } from "../lib/language.js";
import { standingsTable, teamLink } from "../lib/listings.js";
import { poll, route } from "../lib/shell.js";
import { field, note, panel, select, tag } from "../lib/widgets.js";
import { formatName } from "../lib/words.js";
import { bracket, bracketRounds, pairingCard, roundName } from "./pairings.js";

export const REFRESH_MS = 3000;
const LATEST = "-1";

/** @param {Record<string, string>} table a tournament, a mode or the ladder */
export const csvLink = (table) =>
  h("a.button", { href: `/api/${withQuery("standings.csv", table)}`, download: true }, t("standings.csv"));

/** @param {Api.TournamentSummary} tournament @param {Api.Stage} stage */
export const roundOf = ({ totalRounds }, stage) =>
  stage.name === "round" ? t("tournament.roundOf", { number: stage.number, total: totalRounds }) : roundName(stage);

/** @param {Api.TournamentSummary} tournament */
function terms(tournament) {
  const { format, mode, bestOf, teamCount, round, state, submitted } = tournament;
  const parts = [
    formatName(format),
    mode,
    t("tournament.teams", { count: teamCount }),
    bestOf > 1 && t("tournament.bestOf", { count: bestOf }),
    submitted && t("tournament.submitted"),
    round && state !== "finished" && roundOf(tournament, round),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Api.TournamentSummary} tournament */
export function stateTag({ state, champion, waiting }) {
  if (champion) return tag(t("tournament.wonBy", { team: champion }));
  if (waiting) return tag(t(`tournament.waiting.${waiting}`), "warn");
  return tag(t(`tournament.state.${state}`), state === "running" ? "good" : "");
}

/** @param {Api.TournamentSummary} tournament */
export function tournamentSummary(tournament) {
  const link = h("a", { href: `/standings${route("tournament", tournament.name)}` }, h("b", tournament.name));
  return h("div", h("div.row.tight", link, stateTag(tournament)), note(terms(tournament)));
}

/** @param {Api.Tournament} tournament @param {string} chosen @param {(round: string) => unknown} choose */
function roundPanel({ rounds, stages, roundsDrawn }, chosen, choose) {
  if (!rounds.length) return panel(t("tournament.rounds"), note(t("tournament.undrawn")));
  /** @type {[string, string][]} */
  const numbers = Array.from({ length: roundsDrawn }, (_, i) => [
    String(i + 1),
    roundName({ name: "round", number: i + 1 }),
  ]);
  const menu = select([[LATEST, t("tournament.latest")], ...numbers], chosen, choose);
  menu.ariaLabel = t("tournament.show");
  return panel(
    roundName(stages[0]),
    h("div.row", field(t("tournament.show"), menu)),
    h("ol.tiles", rounds[0].map(pairingCard)),
  );
}

/** @type {import("../lib/shell.js").View} */
export async function tournamentView(name, signal) {
  const page = h("div.page");
  /** @type {Api.TournamentSummary[]} */
  const all = await get("contest");
  const knockout = all.find((each) => each.name === name)?.format === "knockout";
  let first = LATEST;

  /** @param {string} round */
  function choose(round) {
    first = round;
    return load();
  }

  async function load() {
    const asked = first;
    /** @type {Api.Tournament} */
    const tournament = await get("tournament", knockout ? { name } : { name, first, count: "1" });
    const { champion, standings, revision } = tournament;
    if (asked !== first) return;
    refresh(page, [revision, first], () => [
      h(
        "header.row.spread",
        h("div", h("h1", tournament.name), h("div.row", note(terms(tournament)), !champion && stateTag(tournament))),
        champion && h("p.champion", h("small", t("tournament.champion")), teamLink(champion)),
      ),
      knockout && panel(t("tournament.bracket"), bracket(bracketRounds(tournament), pairingCard)),
      panel(
        t("tournament.table"),
        standingsTable(standings),
        h("div.row.spread", note(t("tournament.points")), csvLink({ tournament: name })),
      ),
      !knockout && roundPanel(tournament, first, choose),
    ]);
  }

  await poll(REFRESH_MS, signal, load);
  return page;
}
