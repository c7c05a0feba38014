/** The battle's screen: a canvas with its camera, and the panels round it. */
import { Brush } from "../draw/brush.js";
import { Camera, FLAT } from "../draw/camera.js";
import { render } from "../draw/render.js";
import { penOf } from "../draw/sprites.js";
import { fill, h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { field, select } from "../lib/widgets.js";
import { AXES } from "../lib/words.js";

const MAX_DENSITY = 2;

export class Stage {
  canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": t("map.title") });
  /** Menus for the axes on screen, filled when the universe has more than two. */
  axisMenus = h("div.row.axes");
  camera = new Camera([4, 4], true);
  /** Enlarges the lettering, for a hall. */
  textScale = 1;
  #window = h("div.window");
  #frame = this.camera.frame;
  #width = 0;
  #height = 0;
  #flat;

  /** @param {AbortSignal} signal @param {boolean} flat whether to stay flat in any universe, as aiming needs */
  constructor(signal, flat) {
    this.signal = signal;
    this.#flat = flat;
    const observer = new ResizeObserver(() => this.#measure());
    observer.observe(this.canvas);
    observer.observe(this.#window);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** @param {{left: Child, over: Child, below?: Child, right: Child}} panels */
  layout({ left, over, below, right }) {
    fill(this.#window, over);
    return h(
      "div.battle",
      this.canvas,
      h("div.left", left),
      this.#window,
      h("div.below", below),
      h("div.right", right),
    );
  }

  /** Call `frame` before each repaint. @param {(now: number, elapsed: number) => void} frame */
  animate(frame) {
    let before = performance.now();
    const step = () => {
      if (this.signal.aborted) return;
      requestAnimationFrame(step);
      const now = performance.now();
      frame(now, Math.min(now - before, 500));
      before = now;
    };
    requestAnimationFrame(step);
  }

  /** Make sure that the camera suits a universe of this size. @param {Wire.Cell} size */
  fit(size) {
    if (size.join() !== this.camera.size.join()) {
      this.camera = new Camera(size, this.#flat);
      this.#offerAxes();
    }
    this.camera.frame = this.#frame;
    return this.camera;
  }

  /** Returns the brush, to draw over the scene with. @param {Scene} scene @param {number} now */
  draw(scene, now) {
    const { canvas } = this;
    const density = Math.min(devicePixelRatio, MAX_DENSITY);
    const [width, height] = [Math.round(this.#width * density), Math.round(this.#height * density)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const brush = new Brush(penOf(canvas), this.fit(scene.size), now, this.textScale);
    brush.pen.setTransform(density, 0, 0, density, 0, 0);
    render(brush, scene, this.#width, this.#height);
    return brush;
  }

  /** The thing drawn nearest to a pixel, if a finger could have meant it.
   * @template {{at: Wire.Cell}} T @param {T[]} things @param {{x: number, y: number}} point */
  pick(things, point, reach = 24) {
    let nearest;
    for (const thing of things) {
      const { x, y } = this.camera.project(thing.at);
      const gap = Math.hypot(x - point.x, y - point.y);
      if (gap < reach) [nearest, reach] = [thing, gap];
    }
    return nearest;
  }

  #measure() {
    const [outer, inner] = [this.canvas.getBoundingClientRect(), this.#window.getBoundingClientRect()];
    this.#width = outer.width;
    this.#height = outer.height;
    this.#frame = { x: inner.x - outer.x, y: inner.y - outer.y, width: inner.width, height: inner.height };
  }

  #offerAxes() {
    const { axes, size } = this.camera;
    /** @type {[string, string][]} */
    const names = size.map((_, axis) => [String(axis), AXES[axis]]);
    const slots = size.length < 3 ? [] : [t("map.across"), t("map.down"), t("map.depth")].slice(0, this.#flat ? 2 : 3);
    const menus = slots.map((_, slot) =>
      select(slot === 2 ? [...names, [String(FLAT), t("map.flat")]] : names, String(axes[slot]), (value) => {
        const rival = axes.indexOf(+value);
        axes[slot] = +value;
        if (rival >= 0 && rival !== slot) axes[rival] = size.findIndex((_, axis) => !axes.includes(axis));
        for (const [index, menu] of menus.entries()) menu.value = String(axes[index]);
      }),
    );
    fill(
      this.axisMenus,
      menus.map((menu, slot) => field(slots[slot], menu)),
    );
  }
}
