/** The link that brings a friend to a room, and the view that it opens. */
import { addressField, isLoopback, publicHost } from "../lib/address.js";
import { h, setText } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { route } from "../lib/shell.js";
import { button, field, form, note, panel } from "../lib/widgets.js";
import { modeSummary } from "../lib/words.js";
import { enter } from "./enter.js";
import { identityFields } from "./identity.js";

/** @param {string} id */
export function invitation(id) {
  const link = h("input", { readonly: true });
  const write = () => {
    link.value = `${location.protocol}//${publicHost()}/${route("join", id)}`;
  };
  write();
  const copy = button(t("invite.copy"), () => {
    link.select();
    // The newer clipboard API is missing over plain HTTP, which is how a LAN is served.
    if (document.execCommand("copy")) setText(copy, t("invite.copied"));
  });
  const local = isLoopback(location.host) && h("details", h("summary.note", t("invite.local")), addressField(write));
  return h("div.stack.invitation-link", h("div.row.bottom", field(t("invite.link"), link), copy), local);
}

/** Opening the link takes no seat: that needs a click. @param {import("../play/session.js").Session} session @param {string} id */
export async function joinView(session, id) {
  await session.ready();
  const { mode: name = "" } = await session.link.request("match.peek", { match: id });
  const mode = session.mode(name);
  const join = () => enter(session, "match.join", mode, { match: id });
  const terms = [h("h1.title", name), mode && note(modeSummary(mode))];
  return h("div.page.narrow", panel(t("invite.title"), terms, form(t("lobby.join"), join, identityFields(session))));
}
