/** Mouse, touch and wheel on the battle canvas. */

/** @typedef {{x: number, y: number}} Point */
/**
 * @typedef {object} Gestures
 * @property {(point: Point, secondary: boolean) => void} tap
 * @property {(point: Point) => void} hover
 * @property {(dx: number, dy: number, secondary: boolean) => void} drag
 * @property {(factor: number, pivot: Point) => void} magnify
 */

/** How far a finger may slip, in pixels, and still have tapped. */
const SLOP = 8;

/** @param {HTMLCanvasElement} canvas @param {Gestures} on */
export function recognise(canvas, on) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let travelled = 0;
  const pointOf = (/** @type {MouseEvent} */ event) => ({ x: event.offsetX, y: event.offsetY });
  const gap = (/** @type {Point} */ a, /** @type {Point} */ b) => Math.hypot(a.x - b.x, a.y - b.y);

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    travelled = pressed.size ? Infinity : 0;
    pressed.set(event.pointerId, pointOf(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const [before, point] = [pressed.get(event.pointerId), pointOf(event)];
    on.hover(point);
    if (!before) return;
    pressed.set(event.pointerId, point);
    travelled += gap(before, point);
    const other = [...pressed.values()].find((finger) => finger !== point);
    if (other) on.magnify((gap(point, other) || 1) / (gap(before, other) || 1), other);
    else if (travelled > SLOP) on.drag(point.x - before.x, point.y - before.y, event.shiftKey || event.buttons > 1);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && travelled <= SLOP) on.tap(pointOf(event), event.button === 2);
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  /** @param {WheelEvent} event */
  const roll = (event) => {
    event.preventDefault();
    on.magnify(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.0015)), pointOf(event));
  };
  canvas.addEventListener("wheel", roll, { passive: false });
}
