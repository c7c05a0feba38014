/** The screen from which a player flies. */
import { recognise } from "../battle/gestures.js";
import { Hud } from "../battle/hud.js";
import { Stage } from "../battle/stage.js";
import { every, h, refresh, setText, shortcuts } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { lasting } from "../lib/memory.js";
import { ask, button, checkbox, note } from "../lib/widgets.js";
import { energyOf, placeOf } from "../scene/scene.js";
import { along, offset, wrap } from "../scene/torus.js";
import { anotherGame } from "./again.js";
import { fleetCards, toolbar } from "./dashboard.js";
import { Helm } from "./helm.js";
import { showHelp } from "./help.js";
import { orderWords } from "./orders.js";
import { drawOverlay } from "./overlay.js";
import { coach, turnPrompt } from "./prompts.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("./seat.js").Seat} Seat */

const CAMERA_MS = 220;
const AUTO_SCAN_MS = 3000;
/** The most cells that the map shows across at first, so that a large universe is not all specks. */
const FIRST_VIEW = 90;
/** The fewest pixels that a cell has at first, so that a finger can choose one. */
const FIRST_CELL_PIXELS = 10;
const BEACON_PIXELS = 40;

/** @param {Stage} stage @param {Helm} helm @returns {() => void} aims again at the pointer, for when the map moves under it */
function bindPointer(stage, helm) {
  /** @type {{x: number, y: number} | null} */
  let pointer = null;
  /** @type {Wire.Cell | null} */
  let aimed = null;
  /** @param {{x: number, y: number}} point */
  function aimAt(point) {
    const { camera } = stage;
    const { ship, scene, tool } = helm;
    const under = camera.pointAt(point.x, point.y);
    const wanted = tool === "move" ? ["resource"] : ["vessel", "mine"];
    helm.lock = stage.pick(
      scene.contacts.filter(({ what }) => wanted.includes(what)),
      point,
      Math.max(20, camera.scale * 1.5),
    );
    // A move onto a beacon's letter goes to the beacon's own plane, along the axes that the map hides.
    const beacon = tool === "move" ? stage.pick(scene.beacons, point, BEACON_PIXELS) : undefined;
    helm.cursor = scene.size.map((n, axis) => {
      const here = camera.centre[axis] + wrap(ship.at[axis] - camera.centre[axis], n);
      const hidden = beacon && helm.seat.phase !== "DEPLOYMENT" ? wrap(beacon.at[axis] - ship.at[axis], n) : 0;
      return camera.axes.includes(axis) ? Math.round(under[axis] - here) + 0 : hidden;
    });
    [pointer, aimed] = [point, helm.cursor];
  }
  recognise(stage.canvas, {
    hover: aimAt,
    drag: () => {},
    magnify: (factor) => stage.camera.magnify(factor),
    tap(point, secondary) {
      const friends = helm.seat.ships.filter((ship) => ship.hp && ship !== helm.ship);
      const friend = stage.pick(friends, point, Math.max(10, stage.camera.scale * 0.7));
      aimAt(point);
      if (friend && !helm.lock) helm.choose(helm.seat.ships.indexOf(friend));
      else helm.use(secondary ? "move" : helm.tool);
    },
  });
  const release = () => {
    pointer = null;
  };
  stage.canvas.addEventListener("pointerleave", release);
  // The keyboard has the aim from the moment that it changes it until the pointer next moves.
  addEventListener("keydown", ({ key }) => key.toLowerCase() === "c" && release(), { signal: stage.signal });
  return () => pointer && helm.cursor === aimed && aimAt(pointer);
}

/** @param {Stage} stage @param {Helm} helm */
function bindKeys(stage, helm) {
  /** A way across and down the screen, in the universe's axes. @param {number[]} way @param {number} cells */
  const turned = (way, cells) => helm.scene.size.map((_, axis) => (way[stage.camera.axes.indexOf(axis)] ?? 0) * cells);
  /** @param {Wire.Cell} way */
  const thrust = (way) => helm.move(along(way, helm.seat.turns.plans.get(helm.ship) ?? way.map(() => 0)));
  /** @type {Parameters<typeof shortcuts>[0]} */
  const keys = {
    enter: () => helm.use(),
    " ": () => helm.use(),
    c: () => helm.cycleTarget(),
    "?": () => showHelp(helm.seat),
    "+": () => stage.camera.magnify(1.25),
    "-": () => stage.camera.magnify(0.8),
  };
  for (const [fly, aim, way] of /** @type {const} */ ([
    ["KeyW", "up", [0, -1]],
    ["KeyA", "left", [-1, 0]],
    ["KeyS", "down", [0, 1]],
    ["KeyD", "right", [1, 0]],
  ])) {
    keys[fly] = ({ shiftKey }) => thrust(turned([...way], shiftKey ? 1 : 3));
    keys[`arrow${aim}`] = ({ shiftKey }) => helm.nudge(turned([...way], shiftKey ? 5 : 1));
  }
  for (const { type } of helm.seat.orders.rows) keys[orderWords(type, "key")] = () => helm.press(type);
  // A French keyboard's top row types no digits without Shift.
  for (let number = 1; number <= 9; number++) keys[`Digit${number}`] = keys[number] = () => helm.choose(number - 1);
  shortcuts(keys, stage.signal);
}

/** A switch that has the fleet scan by itself, with whichever vessel can best spare the energy.
 * @param {Helm} helm @param {AbortSignal} signal */
function autoScan(helm, signal) {
  // On at first: a newcomer who flies blind meets an asteroid.
  let on = lasting.get("autoScan", true);
  let due = 0;
  every(200, signal, () => {
    const { seat, scene } = helm;
    if (!on || performance.now() < due) return;
    const worth = (/** @type {Ship} */ ship) => energyOf(scene, ship, performance.now()) * ship.radar;
    const able = seat.ships.filter((ship) => !seat.objection(ship, { type: "scan_radar" }));
    if (!able.length) return;
    due = performance.now() + AUTO_SCAN_MS;
    seat.command(able.sort((a, b) => worth(b) - worth(a))[0], { type: "scan_radar" });
  });
  return checkbox(t("cockpit.autoScan"), on, (checked) => {
    on = checked;
    lasting.set("autoScan", on);
  });
}

/** For a player whose fleet is lost while the match goes on. @param {Session} session @param {Seat} seat @param {AbortSignal} signal */
function wayOut(session, { match }, signal) {
  const { buttons, remark } = anotherGame(session, match, signal);
  const leave = button(t("room.leave"), () => session.leave(), { class: "large" });
  return h("div.panel.way-out", h("p", t("prompt.lost")), h("div.row.centre", buttons, leave), remark);
}

/** @param {Session} session @param {Seat} seat @param {AbortSignal} signal */
export function cockpit(session, seat, signal) {
  const { byTurns } = seat;
  const helm = new Helm(seat);
  const stage = new Stage(signal, true);
  const toMap = () => stage.canvas.focus({ preventScroll: true });
  /** @param {Beacon} beacon */
  const visit = ({ at }) => {
    helm.move(offset(helm.ship.at, at, seat.match.size));
    toMap();
  };
  const hud = new Hud({ visit });
  const [tools, fleet, prompt] = [
    toolbar(helm, toMap),
    fleetCards(helm, toMap),
    byTurns ? turnPrompt(helm) : coach(helm),
  ];
  const warning = h("p.warning", { role: "alert" });
  const below = h("div.stack.helm");
  const reaim = bindPointer(stage, helm);
  bindKeys(stage, helm);

  const camera = stage.fit(seat.match.size);
  camera.approach(helm.ship.at, 1);
  camera.magnify(
    Math.max(
      1,
      Math.max(...camera.extent) / Math.min(FIRST_VIEW, Math.min(innerWidth, innerHeight * 0.8) / FIRST_CELL_PIXELS),
    ),
  );
  stage.animate((now, elapsed) => {
    seat.radar.age(now);
    camera.approach(placeOf(helm.ship, now), 1 - Math.exp(-elapsed / CAMERA_MS));
    reaim();
    drawOverlay(stage.draw(helm.scene, now), helm);
  });
  every(100, signal, () => {
    seat.autopilot.steer();
    hud.update(seat.progress, seat.log.headlines, { ships: [], beacons: helm.scene.beacons }, performance.now());
    for (const { update } of [tools, fleet, prompt]) update();
    const { text, good } = seat.log.flashing;
    setText(warning, text);
    warning.classList.toggle("good", good);
    refresh(below, seat.beaten, () => (seat.beaten ? wayOut(session, seat, signal) : [prompt.element, tools.element]));
  });

  const surrender = async () => {
    if (await ask(t("cockpit.surrenderAsk"), note(t("cockpit.surrenderMeans")), t("cockpit.surrender")))
      await session.surrender();
  };
  const links = [
    !byTurns && autoScan(helm, signal),
    button(t("cockpit.help"), () => showHelp(seat).then(toMap)),
    button(t("cockpit.surrender"), surrender, { class: "danger" }),
  ];
  const screen = stage.layout({
    left: hud.board,
    over: [hud.banner, warning],
    below,
    right: [h("div.row.end.tight.links", links), fleet.element, stage.axisMenus, hud.news],
  });
  screen.classList.add("cockpit");
  return screen;
}
