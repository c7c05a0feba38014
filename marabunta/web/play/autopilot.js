/** In real time, takes vessels to places beyond one move: a move at a time, round what is known, scanning ahead. */
import { phrase } from "../lib/language.js";
import { along, length, offset, within } from "../scene/torus.js";

/** A vessel that is kept this near its destination, as by a friend who is on it, has arrived. */
const NEAR = 2;

/** The moves worth trying toward a place, the best first: straight there, then a little to one side.
 * @param {Wire.Cell} way @param {number} range */
function legsOf(way, range) {
  const straight = within(way, range);
  const sideways = [-2, -1, 1, 2].flatMap((cells) =>
    way.map((_, axis) => within(straight.with(axis, straight[axis] + cells), range)),
  );
  const left = (/** @type {Wire.Cell} */ leg) => length(along(way, leg, -1));
  return [straight, ...sideways].filter((leg) => left(leg) < length(way)).sort((a, b) => left(a) - left(b));
}

export class Autopilot {
  /** Where each vessel is bound. @type {Map<Ship, Wire.Cell>} */
  destinations = new Map();
  #seat;

  /** @param {import("./seat.js").Seat} seat */
  constructor(seat) {
    this.#seat = seat;
  }

  /** Call it at each tick or so. */
  steer() {
    for (const [ship, destination] of this.destinations) {
      if (!ship.hp || (!this.#seat.readiness.awaits(ship) && !this.#advance(ship, destination)))
        this.destinations.delete(ship);
    }
  }

  /** The best move toward a place that meets nothing known, if there is one. @param {Ship} ship @param {Wire.Cell} way */
  firstLeg(ship, way) {
    const seat = this.#seat;
    // A move much longer than the radar's range would end in what no scan can show beforehand.
    const reach = Math.min(seat.orders.range(ship, "move"), Math.max(2, (ship.radar - 1) / Math.sqrt(way.length)));
    return legsOf(way, reach).find((leg) => !seat.course(ship, { type: "move", direction: leg }).obstacle);
  }

  /** False once the vessel will get no nearer. @param {Ship} ship @param {Wire.Cell} destination */
  #advance(ship, destination) {
    const seat = this.#seat;
    const { radar } = seat;
    const way = offset(ship.at, destination, radar.scene.size);
    const direction = this.firstLeg(ship, way);
    if (!direction) {
      if (length(way) > NEAR) seat.log.report(phrase("log.stopped", { vessel: ship }));
      return false;
    }
    /** @type {Wire.Command} */
    const command = radar.hasScanned(ship, direction) ? { type: "move", direction } : { type: "scan_radar" };
    if (!seat.objection(ship, command)) seat.command(ship, command);
    return true;
  }
}
