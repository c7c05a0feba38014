/** The few strokes that everything on the battle canvas is made of. */
import { clamp } from "../scene/torus.js";
import { TAU } from "./sprites.js";

export class Brush {
  /** Whether text gets a dark edge, which keeps it legible over a beam or a hull but is slow to draw. */
  edged = true;

  /** @param {CanvasRenderingContext2D} pen @param {import("./camera.js").Camera} camera @param {number} now
   * @param {number} textScale */
  constructor(pen, camera, now, textScale) {
    this.textScale = textScale;
    this.pen = pen;
    this.camera = camera;
    this.now = now;
    /** Grows with the screen, so that a projector's lettering reads from the back of the hall. */
    this.unit = clamp(Math.min(camera.frame.width, camera.frame.height) / 720, 0.8, 2.6);
  }

  /** The radius of a vessel here: about a cell, but never too small to see. @param {Spot} spot */
  bodySize({ scale }) {
    const [least, most] = this.camera.flat ? [9, 34] : [14, 23];
    return clamp(scale * 1.15, (least * this.unit * scale) / this.camera.scale, most * this.unit);
  }

  /** @param {CanvasImageSource} sprite @param {{x: number, y: number}} spot @param {number} radius */
  stamp(sprite, { x, y }, radius, alpha = 1, angle = 0) {
    const { pen } = this;
    pen.globalAlpha = alpha;
    if (!angle) return pen.drawImage(sprite, x - radius, y - radius, radius * 2, radius * 2);
    pen.save();
    pen.translate(x, y);
    pen.rotate(angle);
    pen.drawImage(sprite, -radius, -radius, radius * 2, radius * 2);
    pen.restore();
  }

  /** Stroke whatever `trace` adds to the path.
   * @param {string} colour @param {number} width @param {number} alpha @param {() => void} trace @param {number[]} [dashes] */
  stroke(colour, width, alpha, trace, dashes) {
    const { pen } = this;
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.globalAlpha = alpha;
    if (dashes) pen.setLineDash(dashes);
    pen.beginPath();
    trace();
    pen.stroke();
    if (dashes) pen.setLineDash([]);
  }

  /** @param {{x: number, y: number}} from @param {{x: number, y: number}} to */
  segment(from, to) {
    this.pen.moveTo(from.x, from.y);
    this.pen.lineTo(to.x, to.y);
  }

  /** A segment of the universe, across its edges. @param {Wire.Cell} at @param {Wire.Cell} way */
  path(at, way) {
    this.camera.pieces(at, way, (from, to) => this.segment(from, to));
  }

  /** @param {Spot} spot @param {number} radius */
  circle({ x, y }, radius) {
    this.pen.moveTo(x + radius, y);
    this.pen.arc(x, y, radius, 0, TAU);
  }

  /** @param {Spot} spot @param {number} radius */
  diamond({ x, y }, radius) {
    this.pen.moveTo(x + radius, y);
    this.pen.lineTo(x, y + radius);
    this.pen.lineTo(x - radius, y);
    this.pen.lineTo(x, y - radius);
    this.pen.closePath();
  }

  /** Four corners round a spot. @param {Spot} spot @param {number} radius */
  brackets({ x, y }, radius) {
    for (const dx of [-radius, radius]) {
      for (const dy of [-radius, radius]) {
        this.pen.moveTo(x + dx / 2, y + dy);
        this.pen.lineTo(x + dx, y + dy);
        this.pen.lineTo(x + dx, y + dy / 2);
      }
    }
  }

  /** A streak that widens from nothing to `width` pixels.
   * @param {Wire.Cell} at @param {Wire.Cell} way @param {number} width @param {string} colour @param {number} alpha */
  streak(at, way, width, colour, alpha) {
    const { pen } = this;
    pen.fillStyle = colour;
    pen.globalAlpha = alpha;
    pen.beginPath();
    this.camera.pieces(at, way, (from, to, start, end) => {
      const half = width / 2 / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
      const x = (from.y - to.y) * half;
      const y = (to.x - from.x) * half;
      pen.moveTo(from.x + x * start, from.y + y * start);
      pen.lineTo(to.x + x * end, to.y + y * end);
      pen.lineTo(to.x - x * end, to.y - y * end);
      pen.lineTo(from.x - x * start, from.y - y * start);
    });
    pen.fill();
  }

  /** Returns its size in pixels. @param {number} size in units */
  font(size) {
    const pixels = Math.round(size * this.unit * this.textScale);
    this.pen.font = `600 ${pixels}px system-ui, "Liberation Sans", sans-serif`;
    return pixels;
  }

  /** Centred.
   * @param {string} text @param {number} x @param {number} y @param {string} colour */
  text(text, x, y, colour, alpha = 1) {
    const { pen } = this;
    pen.globalAlpha = alpha;
    if (this.edged) {
      pen.strokeStyle = "#03050f";
      pen.lineWidth = 2.5 * this.unit;
      pen.strokeText(text, x, y);
    }
    pen.fillStyle = colour;
    pen.fillText(text, x, y);
  }
}
