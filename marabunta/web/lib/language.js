/**
 * The reader's language, and every phrase in it. The catalogues are in ../lang. A phrase names its values in braces;
 * one that depends on `count` has a form for each of the language's plural categories, and "other" stands in for any.
 */
import enHall from "../lang/en/hall.js";
import enPlay from "../lang/en/play.js";
import frHall from "../lang/fr/hall.js";
import frPlay from "../lang/fr/play.js";

const ENGLISH = { ...enPlay, ...enHall };
/** @typedef {keyof typeof ENGLISH} Phrase */

/** @type {Record<string, Record<Phrase, string | Record<string, string>>>} */
const CATALOGUES = { en: ENGLISH, fr: { ...frPlay, ...frHall } };
/** Each in its own words, so that a reader finds theirs. */
export const LANGUAGES = { en: "English", fr: "Français" };
const YEAR_SECONDS = 365 * 24 * 3600;

// The choice is a cookie, because the server renders the guide and must know it too.
const wishes = [document.cookie.match(/(?:^|; )language=(\w+)/)?.[1] ?? "", ...navigator.languages];
export const LANGUAGE = wishes.map((tag) => tag.split("-")[0]).find((code) => Object.hasOwn(CATALOGUES, code)) ?? "en";
/** The language with the browser's region, if it names one: dates differ between en-GB and en-US. */
export const LOCALE = navigator.languages.find((tag) => tag.split("-")[0] === LANGUAGE) ?? LANGUAGE;

const PLURALS = new Intl.PluralRules(LOCALE);
const NUMBERS = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 2 });
const LISTS = new Intl.ListFormat(LOCALE);

/** @param {string} code */
export function chooseLanguage(code) {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP
  document.cookie = `language=${code}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  location.reload();
}

/** @param {number} value @param {number} [decimals] exactly so many; otherwise up to two */
export function number(value, decimals) {
  if (decimals === undefined) return NUMBERS.format(value);
  return value.toLocaleString(LOCALE, { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** "Ann, Ben and Cy". @param {string[]} items */
export const list = (items) => LISTS.format(items);

/** For a key made from what the server sent, which may be newer than the page. @param {string} key @returns {key is Phrase} */
export const isPhrase = (key) => Object.hasOwn(ENGLISH, key);

/**
 * A phrase in parts, for values that are more than text, such as elements.
 * @template [T=never] @param {Phrase} key @param {Record<string, T | string | number>} values @returns {(T | string)[]}
 */
export function phrase(key, values) {
  const forms = CATALOGUES[LANGUAGE][key];
  const text = typeof forms === "string" ? forms : (forms[PLURALS.select(Number(values.count))] ?? forms.other);
  return text.split(/\{(\w+)\}/).map((part, index) => {
    const value = index % 2 ? values[part] : part;
    return typeof value === "number" ? number(value) : value;
  });
}

/** A phrase as text. @param {Phrase} key @param {Record<string, string | number>} [values] */
export const t = (key, values = {}) => phrase(key, values).join("");
