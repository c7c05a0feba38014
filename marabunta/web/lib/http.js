/** The HTTP API. */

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

/** @param {string} path @param {Record<string, string>} [query] empty values are left out */
export async function get(path, query = {}) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return (await call(search ? `${path}?${search}` : path)).json();
}

/** @param {string} id */
export const matchPath = (id) => `matches/${encodeURIComponent(id)}`;

/** @param {string} [host] */
export const socketAddress = (host = location.host) => `${location.protocol === "https:" ? "wss" : "ws"}://${host}/ws`;
