/** A team's own page on the ladder, behind its key. */
import { h, refresh } from "./lib/dom.js";
import { t } from "./lib/language.js";
import { figures } from "./lib/listings.js";
import { thisTab } from "./lib/memory.js";
import { poll, serve } from "./lib/shell.js";
import { button, field, form, note, panel } from "./lib/widgets.js";
import { ladderStatus } from "./standings/ladder.js";
import { ratingPanel } from "./standings/team.js";
import { TEAM_KEY, TEAM_NAME, team } from "./team/client.js";
import { challengeForm, gameList } from "./team/games.js";
import { submitForm } from "./team/submit.js";
import { versionTable } from "./team/versions.js";

const REFRESH_MS = 2000;

/** @param {string} key */
function useKey(key) {
  team.key = key;
  return reload();
}

function signIn() {
  const name = h("input", { required: true, maxlength: 40, value: thisTab.get(TEAM_NAME, "") });
  const key = h("input", { type: "password", required: true, autocomplete: "off", pattern: "[ -~]+" });
  const enter = () => {
    thisTab.set(TEAM_NAME, name.value.trim());
    return useKey(key.value.trim());
  };
  const fields = [field(t("listing.team"), name), field(t("team.key"), key)];
  const hint = note(t(team.refused ? "team.refused" : "team.hint"));
  return h("div.page.narrow", panel(t("team.title"), hint, form(t("console.signIn"), enter, fields)));
}

/** @param {Api.LadderTeam} mine */
function heading({ team: name, status, row, rank }) {
  return [
    h("div", h("h1", h("bdi", name)), note(`${t("ladder.title")} · ${ladderStatus(status)}`)),
    row &&
      figures([
        [t("listing.rank"), rank ?? "–"],
        [t("listing.rating"), String(row.rating)],
        [t("listing.played"), row.played],
      ]),
    button(t("console.signOut"), () => useKey("")),
  ];
}

/** @type {import("./lib/shell.js").View} */
async function teamPage(_, signal) {
  if (!team.key || !thisTab.get(TEAM_NAME, "")) return signIn();
  const [header, versions, ratings] = [h("header.row.spread"), h("div"), h("div")];
  const games = gameList(load);
  async function load() {
    /** @type {Api.LadderTeam} */
    const mine = await team.get("team");
    refresh(header, [mine.status, mine.row, mine.rank], () => heading(mine));
    refresh(versions, mine.versions, () => versionTable(mine.versions, load));
    refresh(ratings, mine.history, () =>
      ratingPanel(
        t("past.ratings"),
        mine.history.map((point) => ({ ...point, name: mine.team })),
      ),
    );
    await games.show(mine);
    return mine;
  }
  const { team: name, limits } = await load();
  await poll(REFRESH_MS, signal, load);
  return h(
    "div.page",
    header,
    h(
      "div.tiles.wide",
      panel(t("submit.title"), submitForm(limits, load, signal)),
      panel(t("challenge.title"), await challengeForm(name, load)),
    ),
    panel(t("version.title"), versions),
    ratings,
    panel(t("games.title"), games.element),
  );
}

document.title = `${t("team.title")} · Marabunta`;
const reload = serve({ "": teamPage }, TEAM_KEY);
team.addEventListener("refused", reload);
