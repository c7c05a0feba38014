/** The projector's own controls, and what this browser remembers of them. */
import { addressField } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { lasting } from "../lib/memory.js";
import { languageSwitch } from "../lib/shell.js";
import { button, checkbox, field } from "../lib/widgets.js";

/** How long one page stays up. Every other time on the projector is a multiple of it. */
export const pageMs = () => lasting.get("pageSeconds", 7) * 1000;

export const fillsGaps = () => lasting.get("exhibitions", true);

/** @param {() => unknown} restart */
export function tools(restart) {
  const seconds = h("input", {
    type: "number",
    min: 0.5,
    max: 60,
    step: "any",
    required: true,
    value: pageMs() / 1000,
  });
  seconds.addEventListener(
    "change",
    () => seconds.reportValidity() && lasting.set("pageSeconds", seconds.valueAsNumber),
  );
  const fullScreen = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  return h(
    "div.row.bottom.end.tools",
    addressField(() => {}),
    field(t("tools.pace"), seconds),
    checkbox(t("tools.fill"), fillsGaps(), (on) => lasting.set("exhibitions", on)),
    button(t("tools.fullScreen"), fullScreen),
    button(t("tools.restart"), restart),
    languageSwitch(),
    h("a.button", { href: "/#" }, t("nav.lobby")),
  );
}
