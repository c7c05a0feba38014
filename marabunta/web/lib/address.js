/** The server's address as other machines reach it, which may not be the one in this browser's address bar. */
import { h } from "./dom.js";
import { t } from "./language.js";
import { lasting } from "./memory.js";
import { field } from "./widgets.js";

/** @param {string} typed with or without a scheme and a path */
function hostIn(typed) {
  const address = typed.trim().replace(/^\w+:\/\//, "");
  try {
    return new URL(`${location.protocol}//${address}`).host;
  } catch {
    return "";
  }
}

export const publicHost = () => lasting.get("publicHost", "") || location.host;

/** @param {string} host */
export const isLoopback = (host) => /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])(:\d+)?$/.test(host);

/** @param {() => void} changed */
export function addressField(changed) {
  const input = h("input", { value: publicHost(), autocomplete: "off", spellcheck: "false" });
  input.addEventListener("input", () => {
    lasting.set("publicHost", hostIn(input.value));
    changed();
  });
  return field(t("page.address"), input);
}
