// A starter bot. It spreads its vessels over the beacons, scans as it goes, and fires at what it has just seen.
// Each line of standard input is a message. Each `tick` needs one `tick.done`. Anything else that you print is your log.
import { createInterface } from "node:readline";

// Try `--param scanEvery=10`. Both are in ticks.
const params = { scanEvery: 20, scanEveryInFight: 8, ...JSON.parse(process.env.MARABUNTA_PARAMS ?? "{}") };
const breakAt = Number(process.env.MARABUNTA_BREAK_AT);

let match; // The latest snapshot: the universe's size, the players…
let you; // …and your part of it: your fleet, the rules, and each command's cost and range.
let memory;

function startRound() {
  memory = { obstacles: new Map(), enemies: [], scans: new Map(), goals: new Map(), seed: (you.seed % 2147483646) + 1 };
}

function play(tick) {
  for (const vessel of tick.vessels) if (vessel.scanned) noteScan(vessel, tick);
  memory.enemies = memory.enemies.filter((enemy) => tick.tick - enemy.seenAt < 50);
  for (const { vessel, message } of tick.refused) console.log(`vessel ${vessel} was refused: ${message}`);

  const commands = [];
  const draw = memory.enemies.map((enemy) => ({ type: "mark", at: enemy.at, color: "red" }));
  const taken = []; // The moves ordered so far, so that two vessels don't collide.
  for (const vessel of tick.vessels) {
    const command = vessel.frozen ? null : decide(vessel, tick, taken, draw);
    if (command) commands.push({ vessel: vessel.vessel, command });
  }
  return { type: "tick.done", tick: tick.tick, commands, draw };
}

function decide(vessel, tick, taken, draw) {
  const here = vessel.position;
  const enemy = nearest(here, memory.enemies);
  const inRange = enemy && distance(here, enemy.at) <= Math.min(range(vessel, "fire_torpedo"), 12);
  const friends = friendsOf(vessel, tick);
  if (inRange && tick.tick - enemy.seenAt <= 3 && can(vessel, "fire_torpedo")) {
    const direction = offset(here, enemy.at);
    if (length(direction) > 0 && isClear(here, direction, [...friends, ...memory.obstacles.values()])) {
      console.log(`vessel ${vessel.vessel} fires at ${enemy.at}`);
      return { type: "fire_torpedo", direction };
    }
  }

  // A scan is only worth its energy if there is enough left to act on it.
  const scan = memory.scans.get(vessel.vessel);
  const sight = scan ? range(vessel, "scan_radar") - manhattan(offset(scan.at, here)) : 0;
  const stale = !scan || tick.tick - scan.tick >= (inRange ? params.scanEveryInFight : params.scanEvery);
  if (stale || sight < 4) {
    const spare = inRange ? row("fire_torpedo").cost : 0;
    return can(vessel, "scan_radar", spare) ? { type: "scan_radar" } : null;
  }

  const goal = goalOf(vessel, tick, enemy);
  if (!goal || !can(vessel, "move")) return null;
  draw.push({ type: "line", at: here, to: add(here, offset(here, goal)), color: "gray" });
  const blockers = [...friends, ...taken, ...memory.obstacles.values(), ...memory.enemies.map(({ at }) => at)];
  const direction = step(here, goal, Math.min(range(vessel, "move"), 10), sight, blockers);
  if (!direction) return null;
  for (const share of [0.25, 0.5, 0.75, 1]) taken.push(add(here, direction.map((part) => part * share)));
  return { type: "move", direction };
}

/** A beacon if the mode has any. Or else an enemy, or somewhere to look for one. Null to stay. */
function goalOf(vessel, tick, enemy) {
  const here = vessel.position;
  if (tick.beacons.length > 0) {
    const nearestFirst = [...tick.beacons].sort((a, b) => length(a.at) - length(b.at));
    const beacon = nearestFirst[tick.vessels.indexOf(vessel) % nearestFirst.length];
    return distance(here, beacon.at) > beacon.radius - 1 ? beacon.at : null;
  }
  if (enemy) return distance(here, enemy.at) > 8 ? enemy.at : null;
  const goal = memory.goals.get(vessel.vessel);
  if (!goal || distance(here, goal) < 8) memory.goals.set(vessel.vessel, match.size.map(randomBelow));
  return memory.goals.get(vessel.vessel);
}

/** Of a few moves within reach and sight, the clear one that ends nearest the goal. Asteroids are fatal. */
function step(here, goal, reach, sight, blockers) {
  const way = offset(here, goal);
  const stride = Math.min(reach, length(way) - 3, (sight * length(way)) / manhattan(way));
  const near = blockers.filter((cell) => distance(here, cell) <= reach + 1);
  let best = null;
  for (let attempt = 0; attempt < 12; attempt++) {
    const straight = way.map((part) => Math.round((part / length(way)) * Math.max(stride, 2) * (1 - attempt / 14)));
    const move = straight.map((part) => part + (attempt ? randomBelow(5) - 2 : 0));
    const left = distance(add(here, move), goal);
    const possible = length(move) > 0 && length(move) <= reach && manhattan(move) <= sight;
    if (possible && (!best || left < best.left) && isClear(here, move, near)) best = { move, left };
  }
  return best?.move;
}

function noteScan(vessel, tick) {
  const here = vessel.position;
  const friends = friendsOf(vessel, tick);
  memory.scans.set(vessel.vessel, { tick: tick.tick, at: here });
  memory.enemies = memory.enemies.filter(({ at }) => manhattan(offset(here, at)) > range(vessel, "scan_radar"));
  for (const event of vessel.events) {
    if (event.type !== "active_scan") continue;
    const at = offset(origin(), add(here, event.position));
    if (event.what === "asteroid" || event.what === "mine") memory.obstacles.set(String(at), at);
    if (event.what === "vessel" && friends.every((friend) => distance(friend, at) > 0)) {
      memory.enemies.push({ at, seenAt: tick.tick });
    }
  }
}

// What a vessel can do.

const row = (type) => you.commands.find((command) => command.type === type);
const range = (vessel, type) => row(type).ranges[you.vessels[vessel.vessel - 1].stats[row(type).stat]];
const can = (vessel, type, spare = 0) => vessel.energy >= row(type).cost + spare && !vessel.cooldowns[type];
const friendsOf = (vessel, tick) =>
  [...tick.vessels, ...(tick.allies ?? [])].filter((other) => other !== vessel).map((other) => other.position);

// Geometry. The universe wraps round on each axis, and has 2 to 4 of them.

const origin = () => match.size.map(() => 0);
const add = (cell, way) => cell.map((part, axis) => part + way[axis]);
const length = (way) => Math.hypot(...way);
const manhattan = (way) => way.reduce((sum, part) => sum + Math.abs(part), 0);
const distance = (from, to) => length(offset(from, to));
const nearest = (from, things) => [...things].sort((a, b) => distance(from, a.at) - distance(from, b.at))[0];

/** The shortest way from one cell to another. */
function offset(from, to) {
  return match.size.map((size, axis) => to[axis] - from[axis] - size * Math.round((to[axis] - from[axis]) / size));
}

/** Whether a straight way passes wide of all these cells. */
function isClear(from, way, cells) {
  return cells.every((cell) => {
    const toCell = offset(from, cell);
    const along = toCell.reduce((sum, part, axis) => sum + part * way[axis], 0) / length(way) ** 2;
    const gap = toCell.map((part, axis) => part - way[axis] * Math.min(along, 1));
    return along <= 0 || length(gap) > 0.9;
  });
}

/** Math.random would make each run differ. With this, a game can be played again. */
function randomBelow(limit) {
  memory.seed = (memory.seed * 48271) % 2147483647;
  return memory.seed % limit;
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "match.stateChanged") {
    const newRound = message.match.roundNumber !== match?.roundNumber;
    ({ match, you } = message);
    if (newRound) startRound();
  } else if (message.type === "tick") {
    // biome-ignore lint/suspicious/noDebugger: this is what --break-at stops on.
    if (message.tick === breakAt) debugger;
    console.log(JSON.stringify(play(message)));
  }
});
