/** From cells to pixels. The camera sees one whole copy of the torus, centred on wherever it looks. */
import { along, clamp, wrap } from "../scene/torus.js";

export const FLAT = -1;
/** How far the eye is from the centre, in diagonals of the universe. */
const EYE = 1.5;
const OFF_PLANE = 0.14;
/** Perspective enlarges the nearest corner, which must stay in the picture. */
const DEEP_FIT = 0.94;

export class Camera {
  /** The part of the canvas that no panel covers. */
  frame = { x: 0, y: 0, width: 0, height: 0 };
  zoom = 1;
  yaw = 0.55;
  pitch = 0.42;
  scale = 1;
  #turn = [1, 0, 1, 0];
  #diagonal = 1;

  /** @param {Wire.Cell} size @param {boolean} sliced whether to stay flat, on the plane through the centre */
  constructor(size, sliced) {
    this.size = size;
    this.sliced = sliced;
    this.centre = size.map((n) => (n - 1) / 2);
    /** The universe's axes that run across, down and into the screen. */
    this.axes = [0, 1, sliced || size.length < 3 ? FLAT : 2];
  }

  get flat() {
    return this.axes[2] === FLAT;
  }

  /** The universe's length across, down and in depth. */
  get extent() {
    return this.axes.map((axis) => this.size[axis] ?? 0);
  }

  /** Work out, once a frame, what every projection needs. */
  prepare() {
    const { width, height } = this.frame;
    const [across, down] = this.extent;
    this.#diagonal = Math.hypot(...this.extent);
    this.#turn = [Math.cos(this.yaw), Math.sin(this.yaw), Math.cos(this.pitch), Math.sin(this.pitch)];
    const fit = this.flat
      ? Math.min(width / across, height / down)
      : (Math.min(width, height) * DEEP_FIT) / this.#diagonal;
    this.scale = Math.max(fit * this.zoom, 1e-6);
  }

  /** One component of a cell's offset from the centre. @param {Wire.Cell} at @param {number} slot */
  #part(at, slot) {
    const axis = this.axes[slot];
    return axis === FLAT ? 0 : wrap(at[axis] - this.centre[axis], this.size[axis]);
  }

  /** A cell's offset from the centre, along the screen's axes. @param {Wire.Cell} at */
  local(at) {
    return [this.#part(at, 0), this.#part(at, 1), this.#part(at, 2)];
  }

  /** A displacement along the screen's axes. @param {Wire.Cell} way */
  turned(way) {
    return this.axes.map((axis) => way[axis] ?? 0);
  }

  /** @param {number} x @param {number} y @param {number} z @returns {Spot} */
  place(x, y, z) {
    const { frame } = this;
    let { scale } = this;
    let light = 1;
    if (!this.flat) {
      const turn = this.#turn;
      const away = z * turn[0] + x * turn[1];
      const depth = (away * turn[2] + y * turn[3]) / this.#diagonal;
      x = x * turn[0] - z * turn[1];
      y = y * turn[2] - away * turn[3];
      scale *= EYE / (EYE + depth);
      light = clamp(0.62 - depth * 1.3, 0.15, 1);
    }
    return { x: frame.x + frame.width / 2 + x * scale, y: frame.y + frame.height / 2 + y * scale, scale, light };
  }

  /** @param {number[]} local */
  placeLocal([x, y, z]) {
    return this.place(x, y, z);
  }

  /** @param {Wire.Cell} at */
  project(at) {
    return this.place(this.#part(at, 0), this.#part(at, 1), this.#part(at, 2));
  }

  /** How far a cell lies off a sliced view's plane. @param {Wire.Cell} at */
  offPlane(at) {
    if (!this.sliced || this.size.length < 3) return 0;
    const gaps = this.size.map((n, axis) => (this.axes.includes(axis) ? 0 : wrap(at[axis] - this.centre[axis], n)));
    return Math.hypot(...gaps);
  }

  /** How plainly to draw scenery: what lies off a sliced view's plane is only hinted at. @param {Wire.Cell} at */
  presence(at) {
    return this.offPlane(at) < 0.5 ? 1 : OFF_PLANE;
  }

  /** The angle on screen of a direction taken from a cell. @param {Wire.Cell} at @param {Wire.Cell} direction */
  angle(at, direction) {
    const way = this.turned(direction);
    if (this.flat) return Math.atan2(way[1], way[0]);
    const from = this.local(at);
    const [tail, head] = [this.placeLocal(from), this.placeLocal(along(from, way, 1 / (Math.hypot(...way) || 1)))];
    return Math.atan2(head.y - tail.y, head.x - tail.x);
  }

  /**
   * Cut a segment where it leaves by one edge and comes back by the other.
   * @param {Wire.Cell} at @param {Wire.Cell} displacement
   * @param {(from: Spot, to: Spot, start: number, end: number) => void} visit also gets the piece's shares of the whole
   */
  pieces(at, displacement, visit) {
    const way = this.turned(displacement);
    const { extent } = this;
    let from = this.local(at);
    // A long beam in a tiny universe goes round many times; the first laps say it all.
    for (let done = 0, laps = 0; done < 1 && laps < 24; laps++) {
      const exits = way.map((part, i) => (part ? ((Math.sign(part) * extent[i]) / 2 - from[i]) / part : Infinity));
      const share = Math.min(1 - done, ...exits);
      const to = along(from, way, share);
      if (share > 0) visit(this.placeLocal(from), this.placeLocal(to), done, done + share);
      from = to.map((part, i) => (exits[i] <= share ? -part : part));
      done = share === 1 - done ? 1 : done + share;
    }
  }

  /** The point under a pixel of a flat view, not wrapped. @param {number} x @param {number} y */
  pointAt(x, y) {
    const middle = this.place(0, 0, 0);
    const at = [...this.centre];
    at[this.axes[0]] += (x - middle.x) / this.scale;
    at[this.axes[1]] += (y - middle.y) / this.scale;
    return at;
  }

  /** Drag by some pixels: a flat view pans, and a deep one orbits unless told to pan.
   * @param {number} dx @param {number} dy */
  drag(dx, dy, pan = this.flat) {
    if (!pan) {
      this.yaw += dx / 220;
      this.pitch = clamp(this.pitch + dy / 220, -1.5, 1.5);
      return;
    }
    const [cosYaw, sinYaw, cosPitch, sinPitch] = this.flat ? [1, 0, 1, 0] : this.#turn;
    const way = [dx * cosYaw - dy * sinPitch * sinYaw, dy * cosPitch, -dx * sinYaw - dy * sinPitch * cosYaw];
    this.axes.forEach((axis, slot) => {
      if (axis !== FLAT) this.centre[axis] -= way[slot] / this.scale;
    });
  }

  /** Zoom, keeping a pixel of a flat view over the same cell. @param {number} factor @param {{x: number, y: number}} [pivot] */
  magnify(factor, pivot) {
    const zoom = clamp(this.zoom * factor, 0.7, Math.max(this.flat ? 2 : 4, Math.max(...this.size) / 8));
    if (pivot && this.flat) {
      const middle = this.place(0, 0, 0);
      const share = this.zoom / zoom - 1;
      this.drag((pivot.x - middle.x) * share, (pivot.y - middle.y) * share);
    }
    this.zoom = zoom;
  }

  /** Go a share of the shortest way to a cell. @param {Wire.Cell} at @param {number} share */
  approach(at, share) {
    this.centre = this.centre.map((part, axis) => part + wrap(at[axis] - part, this.size[axis]) * share);
  }
}
