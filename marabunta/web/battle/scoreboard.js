/** Each team's card, with the figure that decides the round as its largest, and who holds each beacon. */
import { h } from "../lib/dom.js";
import { number, t } from "../lib/language.js";
import { badge, emblem, looksOf } from "../lib/looks.js";
import { button, meter, tag } from "../lib/widgets.js";

/** @param {Wire.Player} player */
function absence({ status, connected }) {
  if (status !== "playing") return tag(t(`player.${status}`), "warn");
  return connected ? null : tag(t("player.offline"), "warn");
}

/** @param {Wire.Player} player @param {Ship[]} fleet */
function playerRows(player, fleet) {
  const pips = fleet.map(({ hp, look }) => h("span", { class: !hp && "lost" }, emblem(look)));
  return h(
    "div.player",
    h("div.row.tight", player.name !== player.team && h("bdi", player.name), absence(player)),
    h("div.gauge.hull", h("small", t("stat.hull")), meter(player.hp / (player.maxHp || 1)), h("b", player.hp)),
    h("div.detail", h("span.pips", pips), t("hud.kills", { count: player.stats.kills })),
  );
}

/** One dot for each round that it takes to win. @param {number} score @param {number} limit */
function roundsWon(score, limit) {
  const dots = limit > 5 ? score : "●".repeat(score).padEnd(limit, "○");
  const label = t("hud.roundsWon", { count: score });
  return h("b.score", { role: "img", "aria-label": label, title: label }, dots);
}

/**
 * @param {Progress} progress @param {ReturnType<typeof import("../scene/standing.js").standing>} standing
 * @param {Ship[]} ships empty for a player, who may not know the fleets
 */
export function scoreboard({ match }, { figure, values, target, leader }, ships) {
  const lookOf = looksOf(match.teams);
  return match.teams.map(({ name, score }) => {
    const look = lookOf(name);
    const players = match.players.filter(({ team }) => team === name);
    const fleetOf = (/** @type {Wire.Player} */ { name }) => ships.filter(({ player }) => player === name);
    const out = match.roundNumber > 0 && players.every(({ hp }) => !hp);
    return h(
      "li.team",
      { "--team": look.colour, class: out ? "out" : name === leader && "leading" },
      h("div.head", badge(name, look), match.maxRounds > 1 && roundsWon(score, match.scoreLimit)),
      h("p.figure", h("b", number(values[name])), h("small", t(`figure.${figure}`))),
      target !== null && h("div.gauge.goal", meter(values[name] / target)),
      players.map((player) => playerRows(player, fleetOf(player))),
    );
  });
}

/** @param {Beacon} beacon @param {(beacon: Beacon) => unknown} [visit] makes it a button */
export function beaconChip(beacon, visit) {
  const { name, holder, contested, look } = beacon;
  const state = contested ? "contested" : holder === null ? "free" : "held";
  const label = t(`beacon.${state}`, { beacon: name, team: holder ?? "" });
  const face = [name, look && emblem(look)];
  const control = visit && button(face, () => visit(beacon), { "aria-label": t("beacon.go", { beacon: name }) });
  return h("li", { class: state, "--team": look?.colour, "aria-label": label, title: label }, control ?? face);
}
