/** The cockpit's marks over the map: range rings, the aim, planned moves and the deployment zone. */
import { beaconColour } from "../draw/beacons.js";
import { UNKNOWN } from "../draw/things.js";
import { t } from "../lib/language.js";
import { AXES } from "../lib/words.js";
import { placeOf } from "../scene/scene.js";
import { along, clamp, length, offset } from "../scene/torus.js";
import { orderWords } from "./orders.js";

/** @typedef {import("../draw/brush.js").Brush} Brush */
/** @typedef {import("./helm.js").Helm} Helm */

const RADAR = "#6fe3c1";
/** A smaller ring's name would lie over the fleet. */
const SMALLEST_NAMED = 60;
const PLAIN = "#dfe6ff";

/** @param {Scene} scene */
const enemiesIn = ({ contacts }) => contacts.filter(({ what }) => what === "vessel");

/** @param {Brush} brush @param {Helm} helm @param {Spot} spot */
function rings(brush, { ship, seat, tool }, spot) {
  const { unit } = brush;
  brush.stroke(RADAR, 1.2 * unit, 0.4, () => brush.diamond(spot, ship.radar * spot.scale), [2 * unit, 6 * unit]);
  const halfway = (ship.radar * spot.scale) / 2;
  brush.text(`${t("stat.radar")} ${ship.radar}`, spot.x + halfway, spot.y + halfway, RADAR, 0.8);
  const ringed = seat.orders.rows.filter(({ path }) => path);
  ringed.forEach(({ type: order }, index) => {
    const range = seat.orders.range(ship, order);
    const [radius, held] = [range * spot.scale, order === tool];
    const colour = held ? ship.look.colour : PLAIN;
    const angle = -2.6 + index * 0.7;
    brush.stroke(colour, (held ? 1.8 : 1) * unit, held ? 0.7 : 0.13, () => brush.circle(spot, radius));
    if (radius < SMALLEST_NAMED * unit) return;
    brush.text(
      `${orderWords(order, "label")} ${range}`,
      spot.x + Math.cos(angle) * radius,
      spot.y + Math.sin(angle) * radius - 5,
      colour,
      held ? 1 : 0.5,
    );
  });
}

/** What using the tool on the aim would come to. @param {Helm} helm @param {Wire.Cell} aim
 * @returns {{caption: string, faulty?: boolean, way?: Wire.Cell}} */
function appraise({ ship, tool, seat, lock }, aim) {
  if (seat.phase === "DEPLOYMENT") return { caption: t("cockpit.deployHere") };
  const words = (/** @type {string} */ detail) =>
    lock?.what === "resource" ? t("cockpit.resource") : `${orderWords(tool, "label")} · ${detail}`;
  const command = { type: tool, direction: aim };
  const far = length(aim) > seat.orders.range(ship, tool);
  if (tool === "move" && far) return { caption: words(t("cockpit.flyTo")), way: aim };
  const { way, obstacle, harmful } = seat.course(ship, command);
  const blocked = obstacle && (harmful || (tool === "move") === (obstacle === "vessel")) && t(`obstacle.${obstacle}`);
  const fault = seat.objection(ship, command) || blocked || (far && t("warn.outOfRange"));
  const price = t("cockpit.energy", { cost: +seat.orders.cost(ship, command).toFixed(1) });
  return { caption: words(fault || price), faulty: Boolean(fault), way };
}

/** @param {Brush} brush @param {Helm} helm */
function sight(brush, helm) {
  const { ship } = helm;
  const { camera, unit } = brush;
  const aim = helm.aim();
  if (!aim || !length(aim)) return;
  const target = camera.placeLocal(along(camera.local(ship.at), camera.turned(aim)));
  const { caption, faulty, way } = appraise(helm, aim);
  const colour = faulty ? UNKNOWN : PLAIN;
  if (way) brush.stroke(colour, 1.5 * unit, 0.7, () => brush.path(ship.at, way), [6 * unit, 7 * unit]);
  brush.stroke(colour, 2 * unit, 1, () => brush.brackets(target, brush.bodySize(target) * (helm.lock ? 1.3 : 0.6)));
  brush.text(caption, target.x, target.y + brush.bodySize(target) * 1.3 + 14 * unit, colour);
}

/** A flat map hides the other axes, so each vessel and beacon says how far off it is along them. @param {Brush} brush @param {Helm} helm */
function hiddenOffsets(brush, { ship, scene }) {
  const { camera } = brush;
  const hidden = scene.size.map((_, axis) => axis).filter((axis) => !camera.axes.includes(axis));
  if (!hidden.length) return;
  for (const { at } of [...enemiesIn(scene), ...scene.allies, ...scene.beacons]) {
    const [way, spot] = [offset(ship.at, at, scene.size), camera.project(at)];
    const text = hidden.map((axis) => `${AXES[axis]}${way[axis] < 0 ? "−" : "+"}${Math.abs(way[axis])}`).join(" ");
    brush.text(text, spot.x, spot.y + brush.bodySize(spot) * 0.85 + 12 * brush.unit, PLAIN, 0.8);
  }
}

/** An enemy or a beacon that lies outside a zoomed map is pointed at from its rim. @param {Brush} brush @param {Helm} helm */
function bearings(brush, { scene }) {
  const { camera, unit } = brush;
  const { frame } = camera;
  const inset = 8 * unit;
  const marks = [
    ...enemiesIn(scene).map(({ at, look }) => ({ at, colour: look?.colour ?? UNKNOWN, name: "" })),
    ...scene.beacons.map((beacon) => ({ ...beacon, colour: beaconColour(beacon) })),
  ];
  /** @type {{x: number, y: number}[]} */
  const lettered = [];
  for (const { at, colour, name } of marks) {
    const spot = camera.project(at);
    const x = clamp(spot.x, frame.x + inset, frame.x + frame.width - inset);
    const y = clamp(spot.y, frame.y + inset, frame.y + frame.height - inset);
    if (Math.hypot(spot.x - x, spot.y - y) < 2 * inset) continue;
    const angle = Math.atan2(spot.y - y, spot.x - x);
    const barb = (/** @type {number} */ turn) => ({
      x: x - Math.cos(angle + turn) * inset * 1.5,
      y: y - Math.sin(angle + turn) * inset * 1.5,
    });
    brush.stroke(colour, 3 * unit, 0.9, () => {
      for (const turn of [-0.7, 0.7]) brush.segment({ x, y }, barb(turn));
    });
    if (!name) continue;
    // Several beacons may lie beyond one corner, and their letters then queue up.
    const depth = inset * (3 + 2 * lettered.filter((other) => Math.hypot(other.x - x, other.y - y) < 3 * inset).length);
    lettered.push({ x, y });
    brush.text(name, x - Math.cos(angle) * depth, y - Math.sin(angle) * depth + 4 * unit, colour);
  }
}

/** @param {Brush} brush @param {Helm} helm */
export function drawOverlay(brush, helm) {
  const { camera, unit } = brush;
  const { ship, seat } = helm;
  if (!ship.hp) return;
  const spot = camera.project(placeOf(ship, brush.now));
  const { zone } = seat.you;
  brush.font(12);
  if (zone && seat.phase === "DEPLOYMENT") {
    brush.stroke(
      RADAR,
      2 * unit,
      0.9,
      () => brush.circle(camera.project(zone.centre), (zone.radius + 0.5) * spot.scale),
      [8, 8],
    );
  } else rings(brush, helm, spot);
  const routes = [...seat.autopilot.destinations].map(([mover, to]) => ({
    mover,
    way: offset(mover.at, to, helm.scene.size),
  }));
  for (const { mover, way } of [...routes, ...[...seat.turns.plans].map(([mover, way]) => ({ mover, way }))]) {
    brush.stroke(mover.look.colour, 2 * unit, 0.9, () => brush.path(mover.at, way), [2 * unit, 6 * unit]);
    brush.stroke(mover.look.colour, 2 * unit, 0.9, () => brush.circle(camera.project(along(mover.at, way)), 6 * unit));
  }
  brush.stroke("#ffffff", 2 * unit, 0.9, () => brush.circle(spot, brush.bodySize(spot) * 1.05));
  hiddenOffsets(brush, helm);
  bearings(brush, helm);
  sight(brush, helm);
}
