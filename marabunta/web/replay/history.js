/** What a vessel has been told and what has hit it, up to the moment that a replay shows. */
import { h, refresh } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { button, note, tag } from "../lib/widgets.js";
import { causeText, commandText, moment } from "../lib/words.js";

/** @typedef {import("./timeline.js").Entry} Entry */

const COMMANDS_SHOWN = 30;

/** @param {Entry["change"]} change @param {Ship[]} ships */
function describe(change, ships) {
  if (change.type === "commanded")
    return [commandText(change.command), " ", change.fault && tag(t(`fault.${change.fault}`), "warn")];
  const by = change.by === null ? "" : ships[change.by].label;
  if (change.type === "frozen") return t("history.frozen", { by });
  return t(by ? "history.damageBy" : "history.damage", { amount: change.amount, cause: causeText(change.cause), by });
}

/** @param {import("./playback.js").Playback} playback @param {number} vessel @param {Element} into */
export function showHistory(playback, vessel, into) {
  const { timeline, feed } = playback;
  const hits = timeline.history(vessel, "hits", Infinity);
  const commands = timeline.history(vessel, "commands", COMMANDS_SHOWN);
  /** @param {Entry} entry */
  const line = ({ time, change }) => {
    const words = [h("time", moment(time)), h("span", describe(change, feed.scene?.ships ?? []))];
    return h(
      "li",
      button(words, () => playback.visit(time)),
    );
  };
  /** @param {string} title @param {Entry[]} entries */
  const list = (title, entries) => [
    h("h3", title),
    entries.length ? h("ol.history", { "aria-label": title }, entries.map(line)) : note(t("history.none")),
  ];
  refresh(into, [vessel, hits.length, hits[0]?.time, commands[0]?.time], () => [
    list(t("history.hits"), hits),
    list(t("history.commands"), commands),
  ]);
}
