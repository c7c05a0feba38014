/** The table of all teams, overall or in one mode, beside the list of tournaments. */
import { h, refresh } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { standingsTable } from "../lib/listings.js";
import { poll, route } from "../lib/shell.js";
import { note, panel, tabs } from "../lib/widgets.js";
import { REFRESH_MS, tournamentSummary } from "./tournament.js";

/** @type {import("../lib/shell.js").View} */
export async function tablesView(mode, signal) {
  /** @type {Api.ServerInfo} */
  const server = await get("server");
  const [teams, events] = [h("div"), h("ul.rooms")];
  await poll(REFRESH_MS, signal, async () => {
    /** @type {[Api.Standing[], Api.Tournament[]]} */
    const [standings, tournaments] = await Promise.all([get("standings", { mode }), get("tournaments")]);
    refresh(teams, standings, () => standingsTable(standings));
    refresh(events, tournaments, () =>
      tournaments.length ? tournaments.map((each) => h("li.room", tournamentSummary(each))) : h("li.note", "None yet."),
    );
  });
  const choices = Object.fromEntries([["All modes", "#"], ...server.modes.map((name) => [name, route("mode", name)])]);
  const hint = note(
    mode
      ? "The rating is a cautious estimate of skill: it grows as a team wins, and as it plays."
      : "Choose a mode to see ratings.",
  );
  return h(
    "div.page",
    h("h1", "Standings"),
    h("div.columns", panel("Teams", tabs(choices, mode || "All modes"), teams, hint), panel("Tournaments", events)),
  );
}
