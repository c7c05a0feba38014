/** The hall's screen. It never logs in, so it can take nobody's seat. */
import { councilCall } from "./hall/council.js";
import { Facts } from "./hall/facts.js";
import { Presenter } from "./hall/presenter.js";
import { tools } from "./hall/tools.js";
import { h } from "./lib/dom.js";
import { get } from "./lib/http.js";
import { t } from "./lib/language.js";
import { Link } from "./lib/link.js";
import { serve } from "./lib/shell.js";
import { SPECTATOR_KEY } from "./watch/spectator.js";

/** @type {import("./lib/shell.js").View} */
async function hallView(_, signal) {
  /** @type {Api.ServerInfo} */
  const server = await get("server");
  const link = await Link.lasting(signal);
  const facts = new Facts();
  await facts.follow(link, signal);
  const presenter = new Presenter(facts, link, signal);
  presenter.run();
  return h("div.projector", h("div.hall", presenter.screens, councilCall(server.councilMinute, signal)), tools(reload));
}

document.title = `${t("nav.projector")} · Marabunta`;
const reload = serve({ "": hallView }, SPECTATOR_KEY);
