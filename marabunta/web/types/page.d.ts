/** The page's own plain data. Times are milliseconds on the clock of the scene that holds them. */

/** Parts of the generated messages that several of them share. */
declare namespace Wire {
  type Outcome = Pick<Result, "endedAt" | "ending" | "winner" | "teams">;
  type Entrant = Player | PlayerResult;
  type AimedCommand = Extract<Command, { direction: Cell }>;
  type Incoming = Notice | Hello;
}

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>;
type ElementOf<Selector extends string> = Selector extends `${infer Tag}.${string}`
  ? ElementOf<Tag>
  : Selector extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Selector]
    : never;

/** A team's colour, and the outline of its hulls as an SVG path. */
type Look = { colour: string; hull: string };

/** Something that is at `at`, and is drawn arriving there along `way`. */
type Mover = { at: Wire.Cell; way: Wire.Cell; movedAt: number; span: number };
type Wake = { from: Wire.Cell; way: Wire.Cell; start: number };
type Contact = Mover & { what: Wire.Kind; seenAt: number; name?: string; look?: Look };
type Scan = { at: Wire.Cell; range: number; when: number; contacts: Contact[] };
type ScanHistory = { at: Wire.Cell; earlier: ScanHistory | null };

interface Ship extends Wire.Vessel, Mover {
  look: Look;
  label: string;
  /** When `energy` was true. */
  energyAt: number;
  hitAt: number;
  wakes: Wake[];
  scan: Scan | null;
  scanned: ScanHistory | null;
  fate: Wire.Destroyed | null;
}

/** `look` is its holder's. */
type Beacon = Wire.Beacon & { name: string; look: Look | null; lastHolder?: string };

interface Effect {
  kind: "beam" | "pulse" | "blast" | "debris" | "ping" | "text";
  at: Wire.Cell;
  start: number;
  span: number;
  colour: string;
  way?: Wire.Cell;
  radius?: number;
  text?: string;
  /** The one team that knows of it. */
  team?: string;
}

/** All that the renderer draws, whether it comes from a feed, a replay or a radar. */
interface Scene {
  size: Wire.Cell;
  rules: Wire.Rules;
  /** Energy gained in a millisecond: 0 unless a real-time round is under way. */
  regain: number;
  asteroids: Wire.Cell[];
  ships: Ship[];
  mines: Map<number, { at: Wire.Cell; armed: boolean; owner: Owner }>;
  torpedoes: Map<number, Mover & { direction: Wire.Cell; owner: Owner; gone: boolean }>;
  resources: Map<number, Wire.Resource>;
  /** A player's team-mates' vessels, of which only the places are known. */
  allies: (Mover & { name: string; look: Look })[];
  beacons: Beacon[];
  contacts: Contact[];
  effects: Effect[];
}
type Owner = Pick<Ship, "name" | "label" | "team" | "look">;

/** A line of the kill feed or of the cockpit's log. */
type Headline = { when: number; parts: (string | Pick<Owner, "label" | "look">)[]; vessel?: number };

/** The public state of a match, with the times from which its clocks count down. */
interface Progress {
  match: Wire.Match;
  matchAt: number;
  turnAt: number;
  /** Why each player's clock last jumped, in words. */
  turnNotes: Map<string, string>;
  /** The turn that the next change is explained against. */
  lastTurn: Wire.Turn | null;
  roundWinner: string | null | undefined;
  result: Wire.Result | null;
}

/** A point on the canvas. `scale` is pixels a cell there, and `light` falls from 1 with depth. */
type Spot = { x: number; y: number; scale: number; light: number };
