/** The hourly call to the Ants' Diplomatic Council. */
import { every, h, refresh } from "../lib/dom.js";
import { t } from "../lib/language.js";

const NOTICE_MINUTES = 5;

/** @param {number | null} minute of each hour, by this machine's clock @param {AbortSignal} signal */
export function councilCall(minute, signal) {
  if (minute === null) return null;
  const call = h("div.council", { role: "status" });
  every(1000, signal, () => {
    const wait = (minute - new Date().getMinutes() + 60) % 60;
    call.classList.toggle("sitting", wait === 0);
    refresh(call, wait, () => {
      if (wait > NOTICE_MINUTES) return null;
      const words = wait ? t("council.soon", { count: wait }) : t("council.sitting");
      return [h("img", { src: "/static/icon.svg", alt: "" }), h("p", h("strong", t("council.name")), " ", words)];
    });
  });
  return call;
}
