/** The public standings. */
import { t } from "./lib/language.js";
import { serve } from "./lib/shell.js";
import { tablesView } from "./standings/tables.js";
import { teamView } from "./standings/team.js";
import { tournamentView } from "./standings/tournament.js";

document.title = `${t("nav.standings")} · Marabunta`;
serve({ "": tablesView, mode: tablesView, tournament: tournamentView, team: teamView });
