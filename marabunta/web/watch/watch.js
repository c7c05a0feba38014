/** Watching one live match. */
import { every, h, refresh } from "../lib/dom.js";
import { refusedAs } from "../lib/http.js";
import { t } from "../lib/language.js";
import { Link } from "../lib/link.js";
import { matchLink } from "../lib/listings.js";
import { redirect } from "../lib/shell.js";
import { Spectator } from "./spectator.js";
import { Theatre } from "./theatre.js";

/** @param {string} id @param {AbortSignal} signal */
export async function watchView(id, signal) {
  const link = await Link.lasting(signal);
  const spectator = new Spectator(link, signal, () => redirect("result", id));
  try {
    // This needs no key, and neither does a match that has ended.
    await link.request("match.peek", { match: id });
    await spectator.watch(id);
  } catch (error) {
    if (!refusedAs(error, "unknown_match")) throw error;
    redirect("result", id);
    return null;
  }
  const below = h("div.row.centre");
  every(200, signal, () => {
    const ended = Boolean(spectator.feed.progress?.result);
    refresh(
      below,
      ended,
      () => ended && [matchLink(t("link.results"), "result", id), matchLink(t("link.replay"), "replay", id)],
    );
  });
  return new Theatre(spectator, signal).layout({ links: h("a.button", { href: "#" }, t("nav.lobby")), below });
}
