/** The public standings. */
import { serve } from "./lib/shell.js";
import { tablesView } from "./standings/tables.js";
import { teamView } from "./standings/team.js";
import { tournamentView } from "./standings/tournament.js";

serve({ "": tablesView, mode: tablesView, tournament: tournamentView, team: teamView });
