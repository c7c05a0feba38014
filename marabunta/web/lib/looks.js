/** Teams differ by the shape of their hulls as well as by colour. */
import { h, svg } from "./dom.js";

// Okabe and Ito's hues for colour-blind readers, brightened for a dark sky. "blue" and "red" sort onto the first two.
const COLOURS = ["#4db8ff", "#ff7a3d", "#f5e95a", "#f09ad0", "#22d3a0", "#f2f4ff", "#8f86ff"];
// Each points along +x and fits a circle of radius 10.
const HULLS = [
  "M10 0 1 3-7 8-5 2.5-8 0-5-2.5-7-8 1-3Z",
  "M10 2.5 3 7.5-5 6.5-3.5 3-9 0-3.5-3-5-6.5 3-7.5 10-2.5 2-3 4 0 2 3Z",
  "M10 0 0 2.5 5 7-6 7-4 2-8 0-4-2-6-7 5-7 0-2.5Z",
  "M10 0 4 5-3 9.5-1.5 3.5-9 1.5-9-1.5-1.5-3.5-3-9.5 4-5Z",
  "M10 0-2 6.5-8 4-4 0-8-4-2-6.5Z",
  "M9 0 6 3 1 2 1 8-3 9-4 2-9 3-9-3-4-2-3-9 1-8 1-2 6-3Z",
];

/** @param {number} index @returns {Look} */
export const nthLook = (index) => ({ colour: COLOURS[index % COLOURS.length], hull: HULLS[index % HULLS.length] });

/**
 * Looks go by the order of names, so a team keeps its own from the battle to the result and the replay.
 * @param {{name: string}[]} teams @returns {(team: string) => Look}
 */
export function looksOf(teams) {
  const names = teams.map(({ name }) => name).sort();
  return (team) => nthLook(Math.max(0, names.indexOf(team)));
}

/** @param {Look} look */
export function emblem({ colour, hull }) {
  const shape = svg("path", { d: hull, fill: colour, transform: "rotate(-90)" });
  return svg("svg", { class: "emblem", viewBox: "-11 -11 22 22", "aria-hidden": "true" }, shape);
}

/** A name in its team's colour, behind its emblem. @param {string} name @param {Look} look */
export const badge = (name, look) => h("span.badge", { "--team": look.colour }, emblem(look), h("bdi", name));
