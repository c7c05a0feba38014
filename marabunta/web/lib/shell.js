/** What the pages share: the header, the sky, the connection notice, and views chosen by the address's fragment. */
import { sky } from "../draw/sky.js";
import { every, fill, guardDoubleClicks, h, setText } from "./dom.js";
import { refusedAs } from "./http.js";
import { chooseLanguage, LANGUAGE, LANGUAGES, t } from "./language.js";
import { thisTab } from "./memory.js";
import { button, note, panel, reasonOf } from "./widgets.js";

/** @typedef {(argument: string, signal: AbortSignal) => Child | Promise<Child>} View `signal` ends with the view */

const PAGES = [
  [t("nav.lobby"), "/#"],
  [t("nav.replays"), "/#replays"],
  [t("nav.standings"), "/standings"],
  [t("nav.team"), "/team"],
  [t("nav.guide"), "/guide"],
  [t("nav.projector"), "/projector"],
];
const notice = h("p.connection", { role: "status" });

export const RECONNECTING = t("page.reconnecting");

/** @param {string} text empty while all is well */
export const showConnection = (text) => setText(notice, text);

/** A button for each language but the present one. */
export const languageSwitch = () =>
  Object.entries(LANGUAGES)
    .filter(([code]) => code !== LANGUAGE)
    .map(([code, name]) => button(name, () => chooseLanguage(code), { lang: code, class: "language" }));

export function decorate() {
  document.documentElement.lang = LANGUAGE;
  guardDoubleClicks();
  const brand = h("a.brand", { href: "/#" }, h("img", { src: "/static/icon.svg", alt: "" }), "Marabunta");
  const links = PAGES.map(([name, href]) => h("a", { href }, name));
  const pages = h("nav", { "aria-label": t("nav.pages") }, links, languageSwitch());
  document.body.prepend(sky(), h("header.masthead", brand, pages), notice);
}

/** @param {string} view @param {string} [argument] */
export const route = (view, argument) => `#${view}${argument ? `=${encodeURIComponent(argument)}` : ""}`;

/** Change view without leaving the present one in the history. @param {string} view @param {string} [argument] */
export const redirect = (view, argument) => location.replace(route(view, argument));

/** Move a key from the address, where a hall could read it, to this tab's memory. @param {string} name */
function takeKey(name) {
  const parts = location.hash.slice(1).split("&");
  const key = parts.find((part) => part.startsWith("key="));
  if (!key) return;
  thisTab.set(name, new URLSearchParams(key.replaceAll("+", "%2B")).get("key"));
  history.replaceState(null, "", `#${parts.filter((part) => part !== key).join("&")}`);
}

/**
 * Show the view that the fragment names, now and whenever it changes. The view named "" is the default.
 * @param {Record<string, View>} views @param {string} [keyName] where to keep a key found in the fragment
 * @returns {() => Promise<void>} builds the present view afresh
 */
export function serve(views, keyName) {
  const main = h("main");
  let life = new AbortController();
  async function show() {
    if (keyName) takeKey(keyName);
    life.abort();
    for (const box of document.querySelectorAll("dialog")) box.close();
    life = new AbortController();
    const { signal } = life;
    const [name, argument] = [...new URLSearchParams(location.hash.slice(1))][0] ?? ["", ""];
    let content;
    try {
      content = await views[Object.hasOwn(views, name) ? name : ""](argument, signal);
    } catch (error) {
      content = h("div.page.narrow", panel(t("page.unavailable"), note(reasonOf(error))));
      if (refusedAs(error, "offline")) setTimeout(() => signal.aborted || show(), 2000);
    }
    if (signal.aborted) return;
    fill(main, content);
    scrollTo(0, 0);
  }
  decorate();
  document.body.append(main);
  addEventListener("hashchange", show);
  show();
  return show;
}

/**
 * Load now, failing if that fails, then keep loading, and show when the server is away. A refused key ends it.
 * @param {number} ms @param {AbortSignal} signal @param {() => Promise<unknown>} load
 */
export async function poll(ms, signal, load) {
  await load();
  showConnection("");
  let busy = true;
  every(ms, signal, async () => {
    if (busy || document.hidden) return;
    busy = true;
    try {
      await load();
      showConnection("");
    } catch (error) {
      showConnection(refusedAs(error, "offline") ? RECONNECTING : reasonOf(error));
      if (refusedAs(error, "unauthorised")) return;
    }
    busy = false;
  });
  busy = false;
}
