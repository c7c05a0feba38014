/** What a player knows to be in the way of a move or a shot. */
import { cellKey, distance } from "../scene/torus.js";

/** @typedef {Exclude<Wire.Kind, "torpedo"> | "friend"} Obstacle */

/**
 * @param {Ship} ship @param {Wire.CommandView["path"]} path @param {Scene} scene
 * @param {Set<string>} asteroids by cell @param {Wire.Cell[]} bound where friends are about to be
 * @returns {(cell: Wire.Cell) => Obstacle | undefined}
 */
export function obstaclesFor(ship, path, { size, rules, contacts, mines, ships, allies }, asteroids, bound) {
  /** @type {Map<string, Obstacle>} */
  const known = new Map();
  if (path !== "piercing") {
    for (const { what, at } of contacts) {
      if (what !== "torpedo" && (what !== "resource" || path === "beam")) known.set(cellKey(at, size), what);
    }
    for (const { at } of mines.values()) known.set(cellKey(at, size), "mine");
  }
  const friends = [...ships.filter((other) => other.hp && other !== ship), ...allies].map(({ at }) => at);
  for (const at of [...friends, ...bound]) known.set(cellKey(at, size), "friend");
  // A rival's mine may go off near a move. Flying away from one is always allowed.
  const traps = contacts
    .filter(({ what }) => what === "mine" && path === "flight")
    .map(({ at }) => ({ at, reach: Math.min(rules.mine_trigger_radius, distance(ship.at, at, size) - 0.5) }));

  return (cell) => {
    if (traps.some(({ at, reach }) => distance(cell, at, size) <= reach)) return "mine";
    const key = cellKey(cell, size);
    return path !== "piercing" && asteroids.has(key) ? "asteroid" : known.get(key);
  };
}
