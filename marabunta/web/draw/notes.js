/** A bot's own marks, lines and labels, and what its radar reported, over the true map. */
import { along } from "../scene/torus.js";
import { UNKNOWN } from "./things.js";

const INK = "#c8ff6b";

/** @param {import("./brush.js").Brush} brush @param {Wire.Note} note */
export function drawNote(brush, { centre, draw = [], received }) {
  const { camera, unit } = brush;
  /** A point may have fewer components than the universe. @param {Wire.Cell} point */
  const cell = (point) => centre.map((part, axis) => part + (point[axis] ?? 0));
  for (const { position, events } of received?.vessels ?? []) {
    for (const event of events) {
      if (event.type !== "active_scan" || event.what === "asteroid") continue;
      const spot = camera.project(along(cell(position), event.position));
      brush.stroke(UNKNOWN, 1.5 * unit, 0.9, () => brush.diamond(spot, brush.bodySize(spot) * 1.5));
    }
  }
  brush.font(13);
  for (const shape of draw) {
    const spot = camera.project(cell(shape.at));
    // The canvas ignores a colour that it doesn't know, and would keep the last one.
    const colour = shape.color && CSS.supports("color", shape.color) ? shape.color : INK;
    if (shape.type === "label") brush.text(shape.text, spot.x, spot.y, colour);
    else if (shape.type === "line")
      brush.stroke(colour, 2 * unit, 0.9, () => brush.path(cell(shape.at), along(cell(shape.to), cell(shape.at), -1)));
    else {
      brush.stroke(colour, 2 * unit, 0.9, () =>
        brush.circle(spot, Math.max((shape.radius ?? 0) * spot.scale, 3 * unit)),
      );
    }
  }
}
