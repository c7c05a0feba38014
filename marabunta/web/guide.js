/** Dresses the players' guide, and lists the chapter's sections under its name. */
import { h } from "./lib/dom.js";
import { socketAddress } from "./lib/http.js";
import { LANGUAGE, t } from "./lib/language.js";
import { decorate } from "./lib/shell.js";
import { note } from "./lib/widgets.js";

decorate();
document.title = `${document.querySelector("h1")?.textContent} · Marabunta`;
for (const code of document.querySelectorAll("code")) {
  code.textContent = code.textContent
    .replaceAll("ws://HOST:8080/ws", socketAddress())
    .replaceAll("http://HOST:8080", location.origin);
}
const sections = [...document.querySelectorAll("article h2")].map(({ id, textContent }) =>
  h("a", { href: `#${id}` }, textContent),
);
document.querySelector(".contents")?.setAttribute("aria-label", t("guide.contents"));
document.querySelector(".contents [aria-current]")?.after(h("div.sections", sections));
const article = document.querySelector("article");
if (article?.lang !== LANGUAGE) article?.prepend(h("div", { lang: LANGUAGE }, note(t("guide.untranslated"))));
document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
