/** The ladder, and the table of all teams, overall or in one mode, beside the list of tournaments. */
import { h, refresh } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { t } from "../lib/language.js";
import { standingsTable } from "../lib/listings.js";
import { poll, route } from "../lib/shell.js";
import { button, note, panel, tabs } from "../lib/widgets.js";
import { ladderPanel, latestGames } from "./ladder.js";
import { csvLink, REFRESH_MS, tournamentSummary } from "./tournament.js";

const TEAMS_A_PAGE = 50;

/** @type {import("../lib/shell.js").View} */
export async function tablesView(mode, signal) {
  /** @type {Api.ServerInfo} */
  const server = await get("server");
  const [teams, events, ladderTable, ladderGames] = [h("div.stack"), h("ul.rooms"), h("div"), h("div")];
  let offset = 0;

  /** @param {number} by */
  const turn = (by) => () => {
    offset += by;
    return load();
  };

  async function load() {
    const above = offset;
    // One more than is shown tells whether there is another page.
    const page = { mode, limit: String(TEAMS_A_PAGE + 1), offset: String(above) };
    /** @type {[Api.Standing[], Api.TournamentSummary[], Api.Ladder]} */
    const [standings, tournaments, ladder] = await Promise.all([get("standings", page), get("contest"), get("ladder")]);
    refresh(teams, standings, () => [
      standingsTable(standings.slice(0, TEAMS_A_PAGE), above),
      h(
        "div.row",
        above > 0 && button(t("standings.higher"), turn(-TEAMS_A_PAGE)),
        standings.length > TEAMS_A_PAGE && button(t("standings.lower"), turn(TEAMS_A_PAGE)),
        standings.length > 0 && h("div.push", csvLink({ mode })),
      ),
    ]);
    refresh(events, tournaments, () =>
      tournaments.length
        ? tournaments.map((each) => h("li.room", tournamentSummary(each)))
        : h("li.note", t("tournament.none")),
    );
    refresh(ladderTable, ladder, () => ladder.status.state !== "closed" && !mode && ladderPanel(ladder));
    refresh(ladderGames, ladder.games, () => !mode && latestGames(ladder));
  }

  await poll(REFRESH_MS, signal, load);
  const all = t("standings.allModes");
  const choices = Object.fromEntries([[all, "#"], ...server.modes.map((name) => [name, route("mode", name)])]);
  const hint = note(t(mode ? "standings.rating" : "standings.chooseMode"));
  return h(
    "div.page",
    h("h1", t("nav.standings")),
    h(
      "div.columns",
      h("div.stack.sparse", ladderTable, panel(t("standings.allMatches"), tabs(choices, mode || all), teams, hint)),
      h("div.stack.sparse.first", panel(t("tournament.title"), events), ladderGames),
    ),
  );
}
