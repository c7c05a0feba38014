/** The spectator's screen, whether the feed is live or replayed. */
import { recognise } from "../battle/gestures.js";
import { Hud } from "../battle/hud.js";
import { Stage } from "../battle/stage.js";
import { every, h, refresh, shortcuts } from "../lib/dom.js";
import { badge } from "../lib/looks.js";
import { button, checkbox, field, meter, select, tag } from "../lib/widgets.js";
import { vector } from "../lib/words.js";
import { Lens } from "../scene/lens.js";
import { energyOf, placeOf } from "../scene/scene.js";
import { direct } from "./director.js";

/**
 * @typedef {object} Source
 * @property {import("../scene/feed.js").Feed} feed
 * @property {() => number} now
 * @property {(vessel: number, into: Element) => void} [showHistory]
 */

const KEY_DRAG = 40;

/** @param {Scene} scene @param {Ship} ship @param {number} now */
function vitals(scene, ship, now) {
  const energy = Math.floor(energyOf(scene, ship, now));
  const stats = ship.stats.map((value, index) => `${"HASR"[index]}${value}`).join(" ");
  return h(
    "div.vitals",
    { "--team": ship.look.colour },
    h("div.row", badge(ship.label, ship.look), !ship.hp && tag("destroyed", "warn"), ship.frozen && tag("frozen")),
    h("div.gauge", h("span", "Hull"), meter(ship.hp / ship.maxHp), h("b", ship.hp)),
    h("div.gauge.energy", h("span", "Energy"), meter(energy / scene.rules.max_energy), h("b", energy)),
    h("p.note", `${stats} · at ${vector(ship.at)}`),
  );
}

export class Theatre {
  #hud = new Hud();
  #menus = h("div.row.menus");
  #vitals = h("div");
  #history = h("div.stack");
  #inspector = h("section.panel.inspector", { "aria-label": "Vessel", hidden: true }, this.#vitals, this.#history);
  #follow = checkbox("Follow the action", true, () => {});
  /** @type {Lens | null} */
  #lens = null;
  #selected = -1;
  /** The match that the camera was last set up for. */
  #framed = "";
  #source;
  #stage;

  /** @param {Source} source @param {AbortSignal} signal */
  constructor(source, signal) {
    this.#source = source;
    this.#stage = new Stage(signal, false);
    this.#stage.animate((_, elapsed) => this.#paint(elapsed));
    every(100, signal, () => this.#report());
    recognise(this.#stage.canvas, {
      tap: (point) => this.#pick(point),
      hover: () => {},
      drag: (dx, dy, secondary) => this.#seize().drag(dx, dy, secondary || undefined),
      magnify: (factor, pivot) => this.#seize().magnify(factor, pivot),
    });
    /** @param {number} dx @param {number} dy */
    const nudge = (dx, dy) => () => this.#seize().drag(dx * KEY_DRAG, dy * KEY_DRAG);
    const zoom = (/** @type {number} */ factor) => () => this.#seize().magnify(factor);
    const steering = { w: nudge(0, 1), a: nudge(1, 0), s: nudge(0, -1), d: nudge(-1, 0) };
    const zooming = { "+": zoom(1.25), "=": zoom(1.25), "-": zoom(0.8) };
    shortcuts({ ...steering, ...zooming, f: () => this.#follow.click(), escape: () => this.#select(-1) }, signal);
  }

  /** @param {{links: Child, below?: Child, over?: Child}} parts */
  layout({ links, below, over }) {
    const zoom = [
      button("−", () => this.#seize().magnify(0.8), { "aria-label": "Zoom out" }),
      button("+", () => this.#seize().magnify(1.25), { "aria-label": "Zoom in" }),
    ];
    const controls = h(
      "section.panel.controls",
      this.#menus,
      this.#stage.axisMenus,
      h("div.row.tight", this.#follow, zoom),
    );
    const right = [h("div.row.end.links", links), this.#hud.news, this.#inspector, controls];
    return this.#stage.layout({ left: this.#hud.board, over: [this.#hud.banner, over], below, right });
  }

  get #following() {
    return /** @type {HTMLInputElement} */ (this.#follow.control);
  }

  /** Take the camera from the director. */
  #seize() {
    this.#following.checked = false;
    return this.#stage.camera;
  }

  /** @param {number} vessel */
  #select(vessel) {
    this.#selected = vessel;
    this.#report();
  }

  /** @param {{x: number, y: number}} point */
  #pick(point) {
    const ships = this.#source.feed.scene?.ships ?? [];
    const ship = this.#stage.pick(
      ships.filter((each) => each.hp && this.#shows(each)),
      point,
      36,
    );
    this.#select(ship ? ships.indexOf(ship) : -1);
  }

  /** @param {Ship} ship */
  #shows(ship) {
    return !this.#lens || ship.team === this.#lens.team;
  }

  /** @param {number} elapsed */
  #paint(elapsed) {
    const { scene: whole, progress } = this.#source.feed;
    if (!whole || !progress) return;
    const now = this.#source.now();
    const fresh = this.#framed !== progress.match.id;
    if (fresh) {
      this.#framed = progress.match.id;
      this.#lens = null;
      this.#selected = -1;
      this.#following.checked = true;
    }
    const scene = this.#lens?.filter(whole) ?? whole;
    if (this.#following.checked) direct(this.#stage.fit(scene.size), whole.ships, fresh ? Infinity : elapsed);
    const brush = this.#stage.draw(scene, now);
    const ship = whole.ships[this.#selected];
    if (!ship || !this.#shows(ship)) return;
    const spot = brush.camera.project(placeOf(ship, now));
    brush.stroke("#ffffff", 2, 0.9, () => brush.brackets(spot, brush.bodySize(spot) * 1.8));
  }

  #report() {
    const { progress, headlines, scene } = this.#source.feed;
    if (!progress) return;
    const now = this.#source.now();
    this.#hud.update(progress, headlines, scene?.ships ?? [], now);
    const teams = progress.match.teams.map(({ name }) => name);
    const labels = scene?.ships.map(({ label }) => label) ?? [];
    refresh(this.#menus, [teams, labels, this.#selected, this.#lens?.team], () => this.#buildMenus(teams, labels));

    const ship = scene?.ships[this.#selected];
    this.#inspector.hidden = !ship;
    if (!scene || !ship) return;
    const state = [ship.name, ship.hp, ship.at, ship.frozen, Math.floor(energyOf(scene, ship, now))];
    refresh(this.#vitals, state, () => vitals(scene, ship, now));
    this.#source.showHistory?.(this.#selected, this.#history);
  }

  /** @param {string[]} teams @param {string[]} labels */
  #buildMenus(teams, labels) {
    /** @type {[string, string][]} */
    const views = teams.map((team) => [team, `What ${team} knows`]);
    /** @type {[string, string][]} */
    const vessels = labels.map((label, index) => [String(index), label]);
    const lens = select([["", "Everything"], ...views], this.#lens?.team, (team) => {
      this.#lens = team ? new Lens(team) : null;
    });
    const vessel = select([["-1", "None"], ...vessels], String(this.#selected), (index) => this.#select(+index));
    lens.ariaLabel = "Show";
    vessel.ariaLabel = "Inspect";
    return [field("Show", lens), field("Inspect", vessel)];
  }
}
