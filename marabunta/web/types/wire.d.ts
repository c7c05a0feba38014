/** The messages of marabunta/protocol, as far as the page reads them. */
declare namespace Wire {
  type Cell = number[];
  type Stats = number[];
  type Phase = "DEPLOYMENT" | "REINFORCEMENT" | "OPERATIONS";
  type State = "MATCH_STARTING" | "ROUND_STARTING" | "ROUND_ONGOING" | "ROUND_ENDING" | "MATCH_ENDED";
  type MatchKind = "room" | "quick" | "arena" | "official" | "bench" | "exhibition";
  type Ending =
    "elimination" | "time" | "surrender" | "abandoned" | "forfeit" | "ruling" | "aborted" | "failed" | "void";
  type TurnCause = "started" | "acted" | "idle" | "offline" | "clock_spent" | "resumed";
  type Cause = "torpedo" | "laser" | "mine" | "autodestruction" | "collision" | "asteroid" | "penalty" | "surrender";
  type Kind = "vessel" | "asteroid" | "mine" | "torpedo" | "resource";

  type Table = "hit_points" | `${"laser" | "iem" | "torpedo" | "move" | "radar"}_range`;
  type Amount =
    | `${"move" | "torpedo" | "mine" | "iem" | "laser" | "scan" | "broadcast" | "anonymous_broadcast"}_cost`
    | `${"torpedo" | "laser" | "blast"}_damage`
    | `fleet_${"vessels" | "points"}`
    | `supply_${"energy" | "hull"}`
    | `${"freeze" | "mine_delay"}_seconds`
    | "tick_ms"
    | "max_energy"
    | "energy_per_tick"
    | "blast_radius"
    | "mines_per_vessel"
    | "broadcast_length"
    | "as_fired_max_speed"
    | "as_fired_ticks";
  type Rules = Record<Table, number[]> & Record<Amount, number> & { torpedo_speed: number | "as-fired" };

  type Tally = { kills: number; losses: number; shots: number; damageDealt: number; damageTaken: number };
  type Team = { name: string; score: number };
  type Entrant = { name: string; team: string; bot: boolean; status: "playing" | "left" | "surrendered"; stats: Tally };
  type Player = Entrant & { connected: boolean; hp: number };
  interface Turn {
    number: number;
    player: string;
    phase: Phase;
    supplies: number;
    idleLeftMs: number;
    clocksMs: Record<string, number>;
  }
  type Heading = { id: string; mode: string; kind: MatchKind; label: string | null; seats: number };
  type Live = Heading & { state: State; creator: string | null; paused: "organiser" | "restart" | null; teams: Team[] };
  type Room = Live & { players: string[]; awaited: string[] };
  interface Match extends Live {
    size: Cell;
    roundNumber: number;
    maxRounds: number;
    scoreLimit: number;
    leftMs: number | null;
    players: Player[];
    turn: Turn | null;
  }
  type Craft = { name: string; stats: Stats; hp: number; energy: number; heading: Cell; frozen: boolean };
  type OwnVessel = Craft & { number: number; position: Cell; acted: boolean };
  type You = { name: string; vessels: OwnVessel[]; zone: { centre: Cell; radius: number } | null; rules: Rules };
  interface Mode {
    name: string;
    size: Cell;
    seats: number;
    minSeats: number;
    maxSeats: number;
    teams: string[];
    scoreLimit: number;
    maxRounds: number;
    roundSeconds: number | null;
    turnBased: boolean;
    fleet: Stats[];
    rules: Rules;
  }
  type Outcome = { endedAt: number; ending: Ending; winner: string | null; teams: (Team & { rank: number })[] };
  interface Round {
    number: number;
    winner: string | null;
    ending: Ending;
    ms: number;
    hull: { ms: number; hp: Record<string, number> }[];
  }
  type Result = Heading & Outcome & { size: Cell; players: Entrant[]; rounds: Round[]; corrected: boolean };

  type Aimed = "move" | "fire_torpedo" | "fire_laser" | "fire_iem";
  type Command =
    | { type: Aimed; direction: Cell }
    | { type: "drop_mine" | "scan_radar" | "autodestruction" }
    | { type: "broadcast"; message: string; anonymous: boolean };
  type Event =
    | { type: "damage"; hp: number }
    | { type: "active_scan"; what: Kind; position: Cell }
    | { type: "passive_scan"; what: "explosion"; position: Cell }
    | { type: "passive_scan"; what: "move"; vessel: string; movement: Cell }
    | { type: "broadcast"; message: string; position: Cell; emitter?: string }
    | { type: "apocalypse"; vessel: string; position: Cell }
    | { type: "low_energy" | "move_aborded" | "iem_damage" | "iem_frozen" }
    | { type: "resource_fullcharge" | "resource_depleted" };

  type Vessel = Craft & { player: string; team: string; at: Cell; maxHp: number; radar: number };
  type Mine = { id: number; vessel: number; at: Cell; armed: boolean };
  type Torpedo = { id: number; vessel: number; at: Cell; direction: Cell };
  type Resource = { id: number; at: Cell; wreck: boolean };
  interface World {
    size: Cell;
    rules: Rules;
    asteroids: Cell[];
    vessels: Vessel[];
    mines: Mine[];
    torpedoes: Torpedo[];
    resources: Resource[];
  }
  type Commanded = { type: "commanded"; vessel: number; command: Command; energy: number; fault?: string };
  type Damaged = { type: "damaged"; vessel: number; amount: number; hp: number; cause: Cause; by: number | null };
  type Change =
    | Commanded
    | Damaged
    | { type: "moved"; vessel: number; to: Cell; way: Cell }
    | { type: "supplied"; vessel: number; hp: number; energy: number }
    | { type: "torpedoLaunched"; torpedo: Torpedo }
    | { type: "torpedoFlew"; id: number; to: Cell; gone: boolean }
    | { type: "mineLaid"; mine: Mine }
    | { type: "mineArmed" | "mineGone" | "resourceGone"; id: number }
    | { type: "resourceAdded"; resource: Resource }
    | { type: "beam"; vessel: number; weapon: "laser" | "iem"; at: Cell; way: Cell }
    | { type: "exploded"; at: Cell; radius: number }
    | { type: "destroyed"; vessel: number; cause: Cause; by: number | null }
    | { type: "frozen" | "thawed"; vessel: number };

  type Ok = { type: "ok"; ref?: number; token?: string; match?: string };
  type Lobby = { type: "lobby.changed"; modes: Mode[]; rooms: Room[] };
  type Snapshot = { type: "match.stateChanged"; match: Match; you: You };
  interface Batch {
    type: "vessel.events";
    vessel: number;
    hp: number;
    energy: number;
    position: Cell;
    events: Event[];
    frozen?: boolean;
    scanned?: boolean;
    lastRef?: number;
  }
  type Notice =
    | Ok
    | Lobby
    | Snapshot
    | Batch
    | { type: "hello"; need_keys: boolean }
    | { type: "refused"; ref?: number; code: string; message: string }
    | { type: "match.tally"; players: Player[] }
    | { type: "round.started"; roundNumber: number }
    | { type: "round.ended"; roundNumber: number; winner: string | null }
    | { type: "match.ended"; result: Result }
    | { type: "match.resultPending" | "match.resumed" | "match.closed"; match: string }
    | { type: "turn.changed"; cause: TurnCause; turn: Turn }
    | { type: "spectate.stateChanged"; match: Match }
    | { type: "spectate.world"; ms: number; world: World }
    | { type: "spectate.frame"; ms: number; changes: Change[] };
}
