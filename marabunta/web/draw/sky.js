/** The nebula behind every page. It is painted once, so it costs a frame nothing. */
import { h } from "../lib/dom.js";
import { noise, penOf, TAU } from "./sprites.js";

const LATTICE = Float32Array.from({ length: 4096 }, (_, index) => noise(index));

/** @param {number} from @param {number} to @param {number} share */
const ease = (from, to, share) => from + (to - from) * share * share * (3 - 2 * share);

/** Smooth noise in [0, 1). @param {number} x @param {number} y */
function smooth(x, y) {
  const corner = Math.floor(y) * 67 + Math.floor(x);
  const across = x - Math.floor(x);
  const above = ease(LATTICE[corner & 4095], LATTICE[(corner + 1) & 4095], across);
  const below = ease(LATTICE[(corner + 67) & 4095], LATTICE[(corner + 68) & 4095], across);
  return ease(above, below, y - Math.floor(y));
}

/** @param {number} x @param {number} y */
function cloud(x, y) {
  let sum = 0;
  for (let octave = 1; octave <= 16; octave *= 2) sum += smooth(x * octave + octave * 7, y * octave) / (octave * 2);
  return sum;
}

/** @param {number} width @param {number} height */
function nebula(width, height) {
  const image = new ImageData(width, height);
  const { data } = image;
  for (let pixel = 0; pixel < width * height; pixel++) {
    const x = (pixel % width) / width;
    const y = pixel / width / height;
    const swirl = cloud(x * 4 + 9, y * 2.4 + 3);
    const gas = cloud(x * 5 + swirl * 1.6, y * 3 + swirl * 1.6) ** 2.4 * 2.1;
    // Two banks in opposite corners leave the middle dark for the battle.
    const violet = gas * Math.exp(-((x - 0.1) ** 2 * 6 + (y - 0.9) ** 2 * 3));
    const teal = gas * Math.exp(-((x - 0.92) ** 2 * 6 + (y - 0.12) ** 2 * 3));
    data[pixel * 4] = 5 + violet * 105 + teal * 10;
    data[pixel * 4 + 1] = 7 + violet * 30 + teal * 78;
    data[pixel * 4 + 2] = 18 + violet * 125 + teal * 120;
    data[pixel * 4 + 3] = 255;
  }
  const canvas = h("canvas", { width, height });
  penOf(canvas).putImageData(image, 0, 0);
  return canvas;
}

export function sky() {
  const [width, height] = [1920, 1080];
  const canvas = h("canvas.sky", { width, height, "aria-hidden": "true" });
  const pen = penOf(canvas);
  pen.drawImage(nebula(320, 180), 0, 0, width, height);
  for (let star = 0; star < 700; star++) {
    const brightness = noise(star + 0.5) ** 4;
    pen.fillStyle = `rgb(205 220 255 / ${0.16 + brightness * 0.5})`;
    pen.beginPath();
    pen.arc(noise(star + 0.1) * width, noise(star + 0.3) * height, 0.6 + brightness * 0.7, 0, TAU);
    pen.fill();
  }
  return canvas;
}
