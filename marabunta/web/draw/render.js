/** One frame of a scene, for watching, replaying and flying alike. */
import { drawBeacons } from "./beacons.js";
import { drawEffects } from "./effects.js";
import { drawLabels } from "./labels.js";
import { drawAsteroids, drawBounds } from "./space.js";
import { crowded, drawContacts, drawScenery, drawShips, drawStreaks } from "./things.js";

/** @typedef {import("./brush.js").Brush} Brush */

const MARGIN = 60;
/** How much of the neighbouring copies is rubbed out. */
const VEIL = 0.8;

/** @param {Brush} brush @param {Scene} scene @param {(spot: Spot) => boolean} visible */
function drawCopy(brush, scene, visible) {
  const { pen } = brush;
  drawBeacons(brush, scene);
  drawAsteroids(brush, scene, visible);
  drawScenery(brush, scene);
  pen.globalCompositeOperation = "lighter";
  drawStreaks(brush, scene);
  pen.globalCompositeOperation = "source-over";
  drawContacts(brush, scene);
  drawShips(brush, scene);
  pen.globalCompositeOperation = "lighter";
  drawEffects(brush, scene.effects);
  pen.globalCompositeOperation = "source-over";
}

/**
 * A flat torus goes on past its edges. Showing its neighbours faintly lets a vessel be seen to cross.
 * @param {Brush} brush @param {Scene} scene @param {number} width @param {number} height
 */
function drawNeighbours(brush, scene, width, height) {
  const { camera, pen } = brush;
  const [across, down] = camera.extent.map((n) => n * camera.scale);
  const middle = camera.place(0, 0, 0);
  const [left, top] = [middle.x - across / 2, middle.y - down / 2];
  for (const dx of [-across, 0, across]) {
    for (const dy of [-down, 0, down]) {
      const hidden = left + dx > width || left + dx + across < 0 || top + dy > height || top + dy + down < 0;
      if (hidden || !(dx || dy)) continue;
      pen.translate(dx, dy);
      drawCopy(brush, scene, onCanvas(width, height, dx, dy));
      pen.translate(-dx, -dy);
    }
  }
  pen.globalCompositeOperation = "destination-out";
  pen.globalAlpha = VEIL;
  pen.fillStyle = "#000";
  pen.beginPath();
  pen.rect(0, 0, width, height);
  pen.rect(left, top, across, down);
  pen.fill("evenodd");
  pen.globalCompositeOperation = "source-over";
}

/** @param {number} width @param {number} height @returns {(spot: Spot) => boolean} */
function onCanvas(width, height, dx = 0, dy = 0) {
  return ({ x, y }) => x + dx > -MARGIN && x + dx < width + MARGIN && y + dy > -MARGIN && y + dy < height + MARGIN;
}

/** @param {Brush} brush @param {Scene} scene @param {number} width @param {number} height of the canvas, in CSS pixels */
export function render(brush, scene, width, height) {
  const { pen, camera } = brush;
  pen.clearRect(0, 0, width, height);
  pen.textAlign = "center";
  pen.lineCap = pen.lineJoin = "round";
  brush.edged = !crowded(scene);
  camera.prepare();
  // In a crowd the neighbours would multiply the work and only add to the clutter.
  if (camera.flat && !crowded(scene) && scene.asteroids.length <= 500) drawNeighbours(brush, scene, width, height);
  drawBounds(brush);
  drawCopy(brush, scene, onCanvas(width, height));
  drawLabels(brush, scene);
}
