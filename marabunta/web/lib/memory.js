/** What the page remembers. A browser that forbids storage still works until the next reload. */

/** @param {() => Storage} storage */
function memory(storage) {
  const fallback = new Map();
  return {
    /** @template T @param {string} name @param {T} otherwise @returns {T} */
    get(name, otherwise) {
      try {
        return JSON.parse(storage().getItem(`marabunta.${name}`) ?? "null") ?? otherwise;
      } catch {
        return fallback.get(name) ?? otherwise;
      }
    },
    /** @param {string} name @param {unknown} value */
    set(name, value) {
      try {
        storage().setItem(`marabunta.${name}`, JSON.stringify(value));
      } catch {
        fallback.set(name, value);
      }
    },
  };
}

/** Preferences, which outlast the tab. */
export const lasting = memory(() => localStorage);
/** Keys, which must not outlast the tab on a shared machine. */
export const thisTab = memory(() => sessionStorage);
