/** Putting one game on the projector, whatever else is on. */
import { h, refresh } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { phrase, t } from "../lib/language.js";
import { button } from "../lib/widgets.js";
import { admin, rowButton } from "./client.js";

/** A notice of the game that is pinned, and the buttons that pin another. */
export function pinning() {
  const notice = h("div");
  /** @param {string | null} match */
  const pin = (match) => admin.post("pin", { match }).then(load);
  async function load() {
    /** @type {Api.Live} */
    const { pinned } = await get("live");
    const words = h("p", phrase("pin.notice", { match: h("code", pinned) }));
    refresh(
      notice,
      pinned,
      () =>
        pinned &&
        h(
          "div.pinned.row",
          words,
          button(t("pin.release"), () => pin(null)),
        ),
    );
  }
  /** @param {string} match */
  const control = (match) => rowButton(t("pin.verb"), match, () => pin(match), { title: t("pin.effect") });
  return { notice, load, control };
}
