/** A team's side of the ladder's API. */
import { h } from "../lib/dom.js";
import { Keyholder, withQuery } from "../lib/http.js";
import { t } from "../lib/language.js";
import { thisTab } from "../lib/memory.js";
import { ask, note } from "../lib/widgets.js";

export const TEAM_NAME = "ladderTeam";
export const TEAM_KEY = "ladderKey";

export const team = new Keyholder(TEAM_KEY, (path, query) =>
  withQuery(`ladder/${path}`, { ...query, team: thisTab.get(TEAM_NAME, "") }),
);

/** @param {string} title @param {string} path */
export async function showLog(title, path) {
  /** @type {Api.LadderLog} */
  const { log } = await team.get(path);
  await ask(title, log ? h("pre.log", log) : note(t("games.emptyLog")));
}
