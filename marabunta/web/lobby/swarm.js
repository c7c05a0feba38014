/** The lobby's picture: two columns of vessels, marching like ants into each other. */
import { noise } from "../draw/sprites.js";
import { svg } from "../lib/dom.js";
import { nthLook } from "../lib/looks.js";

const MARCHERS = 46;

/** A place along one arm of a spiral, from the rim (0) to the fight (1). @param {number} arm @param {number} share */
function march(arm, share, aside = 0) {
  const angle = arm * Math.PI + share * 3.5 - 0.5;
  const radius = 250 - share * 195 + aside;
  return [Math.cos(angle) * radius * 1.12, Math.sin(angle) * radius * 0.8];
}

/** @param {number} arm */
function column(arm) {
  const { colour, hull } = nthLook(arm);
  return Array.from({ length: MARCHERS }, (_, index) => {
    const share = (index + 1) / MARCHERS;
    const aside = ((index % 3) - 1 + (noise(index + arm * 99) - 0.5) * 0.6) * (38 - share * 10);
    const [x, y] = march(arm, share, aside);
    const [tailX, tailY] = march(arm, share - 0.045, aside);
    const heading = (Math.atan2(y - tailY, x - tailX) * 180) / Math.PI;
    const transform = `translate(${x} ${y}) rotate(${heading}) scale(${0.35 + share * 0.65})`;
    return svg(
      "g",
      { transform, fill: colour, opacity: 0.25 + share * 0.75 },
      svg("path", { d: "M-9-2-52 0-9 2Z", opacity: 0.35 }),
      svg("path", { d: hull }),
    );
  });
}

export function swarm() {
  const stops = ["#ffffff", "#ffc27a70", "#ff7a3d20", "#ff7a3d00"].map((colour, index) =>
    svg("stop", { offset: (index / 3) ** 1.7, "stop-color": colour }),
  );
  const flash = [svg("radialGradient", { id: "flash" }, stops), svg("circle", { r: 120, fill: "url(#flash)" })];
  return svg(
    "svg",
    { class: "swarm", viewBox: "-310 -215 620 430", "aria-hidden": "true" },
    flash,
    column(0),
    column(1),
  );
}
