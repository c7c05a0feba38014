/** The spectator's screen, whether the feed is live or replayed. */
import { direct } from "../battle/director.js";
import { recognise } from "../battle/gestures.js";
import { Hud } from "../battle/hud.js";
import { Stage } from "../battle/stage.js";
import { every, h, refresh, shortcuts } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { badge } from "../lib/looks.js";
import { button, checkbox, field, meter, note, select, tag } from "../lib/widgets.js";
import { causeText, statsText, vector } from "../lib/words.js";
import { Lens } from "../scene/lens.js";
import { energyOf, placeOf } from "../scene/scene.js";

/**
 * @typedef {object} Source
 * @property {import("../scene/feed.js").Feed} feed
 * @property {() => number} now
 */
/**
 * What only a replay has.
 * @typedef {object} Extras
 * @property {(vessel: number, into: Element) => void} [showHistory]
 * @property {(brush: import("../draw/brush.js").Brush) => void} [drawOver]
 */

const KEY_DRAG = 40;

/** @param {Wire.Destroyed} fate @param {Ship[]} ships */
function fateText({ cause, by, vessel }, ships) {
  const values = { cause: causeText(cause), by: ships[by ?? vessel].label };
  return t(by === null || by === vessel ? "vessel.fate" : "vessel.fateBy", values);
}

/** @param {Scene} scene @param {Ship} ship @param {number} now */
function vitals(scene, ship, now) {
  const energy = Math.floor(energyOf(scene, ship, now));
  const gauges = [
    h("div.gauge", h("span", t("stat.hull")), meter(ship.hp / ship.maxHp), h("b", ship.hp)),
    h("div.gauge.energy", h("span", t("vessel.energy")), meter(energy / scene.rules.max_energy), h("b", energy)),
  ];
  return h(
    "div.vitals",
    { "--team": ship.look.colour },
    h("div.row", badge(ship.label, ship.look), ship.frozen && tag(t("vessel.frozen"))),
    !ship.hp && h("p.fate", ship.fate ? fateText(ship.fate, scene.ships) : t("vessel.destroyed")),
    gauges,
    note(`${statsText(ship.stats)} · ${t("vessel.at", { cell: vector(ship.at) })}`),
  );
}

export class Theatre {
  #hud = new Hud({ inspect: (vessel) => this.#select(vessel) });
  #menus = h("div.menus");
  #vitals = h("div");
  #history = h("div.stack");
  #inspector = h(
    "section.panel.inspector",
    { "aria-label": t("vessel.title"), hidden: true },
    this.#vitals,
    this.#history,
  );
  #follow = checkbox(t("map.follow"), true, () => {});
  /** @type {Lens | null} */
  #lens = null;
  #selected = -1;
  /** The match that the camera was last set up for. */
  #framed = "";
  #chosenFor = "";
  #source;
  #extras;
  #stage;

  /** @param {Source} source @param {AbortSignal} signal @param {Extras} [extras] */
  constructor(source, signal, extras = {}) {
    this.#extras = extras;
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
    const steering = { KeyW: nudge(0, 1), KeyA: nudge(1, 0), KeyS: nudge(0, -1), KeyD: nudge(-1, 0) };
    const zooming = { "+": zoom(1.25), "=": zoom(1.25), "-": zoom(0.8) };
    shortcuts({ ...steering, ...zooming, f: () => this.#follow.click(), escape: () => this.#select(-1) }, signal);
  }

  /** @param {{links: Child, below?: Child, over?: Child, left?: Child}} parts */
  layout({ links, below, over, left }) {
    const zoom = [
      button("−", () => this.#seize().magnify(0.8), { "aria-label": t("map.zoomOut") }),
      button("+", () => this.#seize().magnify(1.25), { "aria-label": t("map.zoomIn") }),
    ];
    const controls = h(
      "section.panel.controls",
      this.#menus,
      this.#stage.axisMenus,
      h("div.row.tight", this.#follow, zoom),
    );
    const right = [h("div.row.end.links", links), this.#hud.news, this.#inspector, controls];
    return this.#stage.layout({ left: [this.#hud.board, left], over: [this.#hud.banner, over], below, right });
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
    const shown = ships.filter((each) => this.#shows(each));
    const living = shown.filter(({ hp }) => hp);
    const ship = this.#stage.pick(living, point) ?? this.#stage.pick(shown, point, 36);
    this.#select(ship ? ships.indexOf(ship) : -1);
  }

  /** @param {Ship} ship */
  #shows(ship) {
    return !this.#lens || ship.team === this.#lens.team;
  }

  /** @param {number} elapsed */
  #paint(elapsed) {
    const { scene: whole, progress } = this.#source.feed;
    if (!whole || !progress || !this.#stage.fit(whole.size).frame.height) return;
    const now = this.#source.now();
    const fresh = this.#framed !== progress.match.id;
    this.#framed = progress.match.id;
    this.#resetFor(progress.match.id);
    const scene = this.#lens?.filter(whole) ?? whole;
    if (this.#following.checked) direct(this.#stage.fit(scene.size), whole, fresh ? Infinity : elapsed);
    const brush = this.#stage.draw(scene, now);
    this.#extras.drawOver?.(brush);
    const ship = whole.ships[this.#selected];
    if (!ship || !this.#shows(ship)) return;
    const spot = brush.camera.project(placeOf(ship, now));
    brush.stroke("#ffffff", 2, 0.9, () => brush.brackets(spot, brush.bodySize(spot) * 1.8));
  }

  /** A new match clears the viewer's choices. Its menus may show before its first frame, so both ask.
   * @param {string} match */
  #resetFor(match) {
    if (this.#chosenFor === match) return;
    this.#chosenFor = match;
    this.#lens = null;
    this.#selected = -1;
    this.#following.checked = true;
  }

  #report() {
    const { progress, headlines, scene } = this.#source.feed;
    if (!progress) return;
    this.#resetFor(progress.match.id);
    const now = this.#source.now();
    this.#hud.update(progress, headlines, scene ?? { ships: [], beacons: [] }, now);
    const teams = progress.match.teams.map(({ name }) => name);
    const labels = scene?.ships.map(({ label }) => label) ?? [];
    refresh(this.#menus, [teams, labels, this.#selected, this.#lens?.team], () => this.#buildMenus(teams, labels));

    const ship = scene?.ships[this.#selected];
    this.#inspector.hidden = !ship;
    if (!scene || !ship) return;
    const state = [ship.name, ship.hp, ship.at, ship.frozen, Math.floor(energyOf(scene, ship, now))];
    refresh(this.#vitals, state, () => vitals(scene, ship, now));
    this.#extras.showHistory?.(this.#selected, this.#history);
  }

  /** @param {string[]} teams @param {string[]} labels */
  #buildMenus(teams, labels) {
    /** @type {[string, string][]} */
    const views = teams.map((team) => [team, t("map.knownTo", { team })]);
    /** @type {[string, string][]} */
    const vessels = labels.map((label, index) => [String(index), label]);
    const lens = select([["", t("map.everything")], ...views], this.#lens?.team, (team) => {
      this.#lens = team ? new Lens(team) : null;
    });
    const vessel = select([["-1", t("map.nobody")], ...vessels], String(this.#selected), (index) =>
      this.#select(+index),
    );
    lens.ariaLabel = t("map.show");
    vessel.ariaLabel = t("map.inspect");
    return [field(t("map.show"), lens), field(t("map.inspect"), vessel)];
  }
}
