/** The name, and the key where the server needs one, that the user plays under. */
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { ask, field } from "../lib/widgets.js";

/** @typedef {import("../play/session.js").Session} Session */

/** A phone must not correct a name or a key. */
const VERBATIM = { required: true, autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
const ANTS = ["Atta", "Eciton", "Dorylus", "Formica", "Lasius", "Messor", "Myrmica", "Pheidole"];

/** Without keys any name will do, so one is made up and the first click can be "Play now". @param {Session} session */
function suggestName(session) {
  if (session.needKeys) return;
  session.name ||= `${ANTS[Math.floor(Math.random() * ANTS.length)]}-${Math.floor(Math.random() * 900 + 100)}`;
}

/** @param {Session} session */
export function identityFields(session) {
  suggestName(session);
  /** @param {string} label @param {"name" | "key"} property @param {Attributes} attributes */
  function bound(label, property, attributes) {
    const input = h("input", { value: session[property], ...VERBATIM, ...attributes });
    input.addEventListener("input", () => {
      session[property] = input.value.trim();
      session.refused = false;
    });
    return field(label, input);
  }
  if (!session.needKeys) return bound(t("identity.name"), "name", { maxlength: 40 });
  return [
    bound(t("field.team"), "name", { maxlength: 40 }),
    bound(t("identity.key"), "key", { type: "password", maxlength: 200 }),
  ];
}

/** Ask for whatever a login still lacks. False if the user would rather not. @param {Session} session */
export async function identify(session) {
  suggestName(session);
  if (session.name && (!session.needKeys || (session.key && !session.refused))) return true;
  return ask(t("identity.who"), identityFields(session), t("identity.continue"));
}
