/** A team's games on the ladder, and asking for one more. */
import { h, refresh, setText } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { t } from "../lib/language.js";
import { columns, matchLink, outcomeTag, Pager } from "../lib/listings.js";
import { button, field, form, note, select, table, tag } from "../lib/widgets.js";
import { date } from "../lib/words.js";
import { gameEnding, sideName } from "../standings/ladder.js";
import { showLog, team } from "./client.js";

/** How many games the server gives at a time. */
const PAGE = 50;

/** @param {Api.LadderGame} game @param {string} name */
function gameRow(game, name) {
  const { id, kind, state, sides, winner, at, replay } = game;
  const seat = sides.findIndex((side) => side.team === name);
  const [own, rival] = [sides[seat], sides[1 - seat]];
  const outcome = winner === null ? "draw" : winner === seat ? "win" : "loss";
  const log = () => showLog(t("games.against", { team: sideName(rival) }), `games/${id}/log`);
  return [
    state === "finished" ? outcomeTag(outcome) : tag(t(`games.state.${state}`)),
    h("time", date(at)),
    [t(`games.kind.${kind}`), own.version !== null && ` · v${own.version}`],
    h("bdi", sideName(rival)),
    [gameEnding(game), sides.map(({ team, fault }) => fault && note(`${team}: ${fault}`))],
    own.rating,
    h("div.row.end.tight", replay && [button(t("games.log"), log), matchLink(t("listing.replay"), "replay", id)]),
  ];
}

/** @param {() => Promise<unknown>} reload */
export function gameList(reload) {
  const [element, pager] = [h("div.stack"), new Pager(PAGE, reload)];
  const head = columns(
    ["past.outcome", "listing.when", "games.game", "games.opponent", "listing.ending"],
    ["listing.rating"],
  );
  /** @param {Api.LadderTeam} mine */
  async function show(mine) {
    /** @type {Api.LadderGame[]} */
    const games = pager.before ? await team.get("games", { before: pager.before }) : mine.games;
    const rows = () => games.map((game) => gameRow(game, mine.team));
    refresh(element, games, () => [table([...head, ""], rows(), t("games.none")), pager.buttons(games)]);
  }
  return { element, show };
}

/** @param {string} name @param {() => Promise<unknown>} reload */
export async function challengeForm(name, reload) {
  const [opponent, outcome] = [select([]), h("p", { role: "status" })];
  async function offer() {
    /** @type {[Api.Ladder, Api.ServerInfo]} */
    const [{ rows }, { bots }] = await Promise.all([get("ladder"), get("server")]);
    const teams = rows.filter((row) => !row.house && row.team !== name).map((row) => row.team);
    const names = [...bots.map((bot) => `house:${bot}`), ...teams.sort()];
    const chosen = opponent.value;
    refresh(opponent, names, () => names.map((value) => h("option", { value, selected: value === chosen }, value)));
  }
  await offer();
  // Teams join the ladder while this page is open.
  opponent.addEventListener("focus", () => offer().catch(() => {}));
  const challenge = async () => {
    await team.post("challenge", { opponent: opponent.value });
    setText(outcome, t("challenge.queued", { team: opponent.value }));
    await reload();
  };
  const fields = [field(t("games.opponent"), opponent), note(t("challenge.terms"))];
  return [form(t("challenge.play"), challenge, fields), outcome];
}
