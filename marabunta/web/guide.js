/** Dresses the players' guide, and lists its sections beside it. */
import { h } from "./lib/dom.js";
import { socketAddress } from "./lib/http.js";
import { decorate } from "./lib/shell.js";

decorate();
for (const code of document.querySelectorAll("code")) {
  if (code.textContent === "ws://HOST:8080/ws") code.textContent = socketAddress();
}
const links = [...document.querySelectorAll("article h2")].map((heading) => {
  heading.id ||= heading.textContent.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  return h("a", { href: `#${heading.id}` }, heading.textContent);
});
document.querySelector("article")?.before(h("nav.contents", { "aria-label": "Contents" }, links));
document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
