/** The cards that hand out the teams' keys. */
import { addressField, isLoopback, publicHost } from "../lib/address.js";
import { fill, h } from "../lib/dom.js";
import { get, socketAddress } from "../lib/http.js";
import { t } from "../lib/language.js";
import { button, note } from "../lib/widgets.js";
import { allKeys } from "./keys.js";

/** @param {string} name @param {string} key @param {boolean} ladder whether teams submit their bots */
function card(name, key, ladder) {
  const site = `${location.protocol}//${publicHost()}/`;
  const facts = [
    [t("keys.key"), key],
    [t("cards.bots"), socketAddress(publicHost())],
    [t("cards.page"), site],
    ...(ladder ? [[t("cards.ladder"), `${site}team`]] : []),
  ];
  const lines = facts.map(([term, value]) => [h("dt", term), h("dd", h("code", value))]);
  return h(
    "article.card",
    h("p.brand", h("img", { src: "/static/icon.svg", alt: "" }), "Marabunta"),
    h("h2", h("bdi", name)),
    h("dl", lines),
  );
}

/** @param {string} only one team, or none for all */
export async function cardsView(only) {
  const { teams, keys } = await allKeys();
  /** @type {Api.Ladder} */
  const { status } = await get("ladder");
  const ladder = status.state !== "closed" || status.opensAt !== null;
  const sheet = h("div.cards");
  const warning = h("p.alert.unprinted", { role: "alert" }, t("cards.loopback"));
  const deal = () => {
    const cards = teams.filter((name) => !only || name === only).map((name) => card(name, keys[name], ladder));
    warning.hidden = !isLoopback(publicHost());
    fill(sheet, cards.length ? cards : note(t("cards.none")));
  };
  deal();
  const printer = button(t("cards.print"), () => print(), { class: "primary" });
  return [h("div.row.bottom.unprinted", addressField(deal), printer), warning, sheet];
}
