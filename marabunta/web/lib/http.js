/** The HTTP API. */
import { h } from "./dom.js";
import { thisTab } from "./memory.js";

/** A request that the server turned down, over HTTP or the WebSocket. */
export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message.charAt(0).toUpperCase() + message.slice(1));
    this.code = code;
  }
}

/** @param {unknown} error @param {string[]} codes */
export const refusedAs = (error, ...codes) => error instanceof Refusal && codes.includes(error.code);

export const offline = () => new Refusal("offline", "The server can't be reached.");

/**
 * The browser asks whether its copy still holds, so an answer that has not changed is not sent again.
 * @param {string} path after /api/ @param {RequestInit} [options]
 */
export async function call(path, options) {
  const response = await fetch(`/api/${path}`, { cache: "no-cache", ...options }).catch(() => {
    throw offline();
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ code: "http", message: `Error ${response.status}` }));
  throw new Refusal(response.status === 401 ? "unauthorised" : problem.code, problem.message);
}

/** @param {string} path @param {Record<string, string>} query empty values are left out */
export function withQuery(path, query) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return search ? `${path}?${search}` : path;
}

/** @param {string} path @param {Record<string, string>} [query] */
export const get = async (path, query = {}) => (await call(withQuery(path, query))).json();

/**
 * The routes behind a key, which this tab remembers. A refused key is forgotten, and fires "refused":
 * each further try would slow the answers to whoever has the right one.
 */
export class Keyholder extends EventTarget {
  refused = false;
  #memory;
  #address;

  /** @param {string} memory the name that the key is kept under @param {(path: string, query: Record<string, string>) => string} address */
  constructor(memory, address) {
    super();
    this.#memory = memory;
    this.#address = address;
  }

  get key() {
    return thisTab.get(this.#memory, "");
  }

  set key(key) {
    this.refused = false;
    thisTab.set(this.#memory, key);
  }

  /** @param {string} path @param {Record<string, string>} [query] */
  async get(path, query) {
    return (await this.#send(path, query)).json();
  }

  /** @param {string} path @param {object} [body] a Blob goes as it is @param {Record<string, string>} [query] */
  async post(path, body = {}, query) {
    const content = body instanceof Blob ? body : new Blob([JSON.stringify(body)], { type: "application/json" });
    return (await this.#send(path, query, { method: "POST", body: content })).json();
  }

  /** @param {string} path @param {string} name of the file */
  async download(path, name) {
    save(await (await this.#send(path)).blob(), name);
  }

  /** @param {string} path @param {Record<string, string>} [query] @param {RequestInit} [options] */
  async #send(path, query = {}, options = {}) {
    const { key } = this;
    try {
      return await call(this.#address(path, query), { ...options, headers: { Authorization: `Bearer ${key}` } });
    } catch (error) {
      if (refusedAs(error, "unauthorised") && key === this.key) {
        this.key = "";
        this.refused = true;
        this.dispatchEvent(new Event("refused"));
      }
      throw error;
    }
  }
}

/** Hand a file to the user. @param {Blob} content @param {string} download its name */
export function save(content, download) {
  const href = URL.createObjectURL(content);
  h("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} id */
export const matchPath = (id) => `matches/${encodeURIComponent(id)}`;

/** @param {string} [host] */
export const socketAddress = (host = location.host) => `${location.protocol === "https:" ? "wss" : "ws"}://${host}/ws`;
