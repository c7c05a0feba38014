/** Written by `npm run types` from marabunta/protocol, which says what each field means. */
declare namespace Wire {
  interface Hello {
    type: "hello";
    need_keys: boolean;
  }
  interface Rules {
    tick_ms: number;
    cells_per_asteroid: number;
    max_asteroids: number;
    cells_per_resource: number;
    max_resources: number;
    resource_energy: number;
    resource_harvest: number;
    wreck_harvest: number;
    fleet_vessels: number;
    fleet_points: number;
    hit_points: number[];
    laser_range: number[];
    iem_range: number[];
    torpedo_range: number[];
    move_range: number[];
    radar_range: number[];
    max_energy: number;
    start_energy: number;
    energy_per_tick: number;
    move_cost: number;
    torpedo_cost: number;
    mine_cost: number;
    iem_cost: number;
    laser_cost: number;
    scan_cost: number;
    broadcast_cost: number;
    anonymous_broadcast_cost: number;
    penalty_damage: number;
    torpedo_damage: number;
    laser_damage: number;
    collision_damage: number;
    blast_damage: number;
    blast_radius: number;
    torpedo_speed: number | "as-fired";
    as_fired_max_speed: number;
    as_fired_ticks: number;
    freeze_seconds: number;
    mine_delay_seconds: number;
    min_mine_delay_seconds: number;
    mines_per_vessel: number;
    broadcast_length: number;
    broadcast_reach: number;
    move_cooldown_seconds: number;
    torpedo_cooldown_seconds: number;
    laser_cooldown_seconds: number;
    iem_cooldown_seconds: number;
    mine_cooldown_seconds: number;
    immunity_seconds: number;
    mine_trigger_radius: number;
    mine_radar_share: number;
    blast_immunity_seconds: number;
    beacons_per_team: number;
    beacon_radius: number;
    zone_radius: number;
    min_supplies: number;
    supply_energy: number;
    supply_hull: number;
  }
  interface VesselOrder {
    type: "VesselOrder";
  }
  interface Aimed {
    type: "Aimed";
    direction: Cell;
  }
  interface Move {
    type: "move";
    direction: Cell;
  }
  interface FireTorpedo {
    type: "fire_torpedo";
    direction: Cell;
  }
  interface FireLaser {
    type: "fire_laser";
    direction: Cell;
  }
  interface FireIem {
    type: "fire_iem";
    direction: Cell;
  }
  interface DropMine {
    type: "drop_mine";
    delay?: number;
  }
  interface ScanRadar {
    type: "scan_radar";
  }
  interface Broadcast {
    type: "broadcast";
    message: string;
    anonymous?: boolean;
  }
  interface Autodestruction {
    type: "autodestruction";
  }
  type Command = Move | FireTorpedo | FireLaser | FireIem | DropMine | ScanRadar | Broadcast | Autodestruction;
  type BeamWeapon = "iem" | "laser";
  type Cause = "asteroid" | "autodestruction" | "collision" | "laser" | "mine" | "penalty" | "surrender" | "torpedo";
  type Kind = "asteroid" | "mine" | "resource" | "torpedo" | "vessel";
  interface Damage {
    type: "damage";
    hp: number;
  }
  interface ActiveScan {
    type: "active_scan";
    what: "asteroid" | "mine" | "resource" | "torpedo" | "vessel";
    position: number[];
  }
  interface PassiveScan {
    type: "passive_scan";
    what: "explosion" | "move";
    position?: number[];
    vessel?: string;
    movement?: number[];
  }
  interface BroadcastHeard {
    type: "broadcast";
    message: string;
    position: number[];
    emitter?: string;
  }
  interface Apocalypse {
    type: "apocalypse";
    vessel: string;
    position: number[];
  }
  interface LowEnergy {
    type: "low_energy";
  }
  interface MoveAborted {
    type: "move_aborded";
  }
  interface IemDamage {
    type: "iem_damage";
  }
  interface IemFrozen {
    type: "iem_frozen";
  }
  interface ResourceFullCharge {
    type: "resource_fullcharge";
  }
  interface ResourceDepleted {
    type: "resource_depleted";
  }
  type Event = Damage | ActiveScan | PassiveScan | BroadcastHeard | Apocalypse | LowEnergy | MoveAborted | IemDamage | IemFrozen | ResourceFullCharge | ResourceDepleted;
  type Fault = "frozen" | "low_energy" | "too_early" | "too_far" | "too_many_mines";
  interface Vessel {
    name: string;
    player: string;
    team: string;
    stats: number[];
    at: number[];
    heading: number[];
    hp: number;
    maxHp: number;
    energy: number;
    radar: number;
    frozen: boolean;
  }
  interface Mine {
    id: number;
    vessel: number;
    at: number[];
    armed: boolean;
  }
  interface Torpedo {
    id: number;
    vessel: number;
    at: number[];
    direction: Cell;
  }
  interface Resource {
    id: number;
    at: number[];
    wreck: boolean;
  }
  interface World {
    size: number[];
    rules: Rules;
    asteroids: number[][];
    vessels: Vessel[];
    mines: Mine[];
    torpedoes: Torpedo[];
    resources: Resource[];
    beacons: Beacon[];
  }
  interface Commanded {
    type: "commanded";
    vessel: number;
    command: Move | FireTorpedo | FireLaser | FireIem | DropMine | ScanRadar | Broadcast | Autodestruction;
    energy: number;
    fault?: "frozen" | "low_energy" | "too_early" | "too_far" | "too_many_mines";
    free?: boolean;
  }
  interface Moved {
    type: "moved";
    vessel: number;
    to: number[];
    way: number[];
  }
  interface Supplied {
    type: "supplied";
    vessel: number;
    hp: number;
    energy: number;
  }
  interface TorpedoLaunched {
    type: "torpedoLaunched";
    torpedo: Torpedo;
  }
  interface TorpedoFlew {
    type: "torpedoFlew";
    id: number;
    to: number[];
    gone: boolean;
  }
  interface MineLaid {
    type: "mineLaid";
    mine: Mine;
  }
  interface MineArmed {
    type: "mineArmed";
    id: number;
  }
  interface MineGone {
    type: "mineGone";
    id: number;
  }
  interface ResourceAdded {
    type: "resourceAdded";
    resource: Resource;
  }
  interface ResourceGone {
    type: "resourceGone";
    id: number;
  }
  interface Beam {
    type: "beam";
    vessel: number;
    weapon: "iem" | "laser";
    at: number[];
    way: number[];
  }
  interface Exploded {
    type: "exploded";
    at: number[];
    radius: number;
  }
  interface Damaged {
    type: "damaged";
    vessel: number;
    amount: number;
    hp: number;
    cause: "asteroid" | "autodestruction" | "collision" | "laser" | "mine" | "penalty" | "surrender" | "torpedo";
    by: number | null;
  }
  interface Destroyed {
    type: "destroyed";
    vessel: number;
    cause: "asteroid" | "autodestruction" | "collision" | "laser" | "mine" | "penalty" | "surrender" | "torpedo";
    by: number | null;
  }
  interface Frozen {
    type: "frozen";
    vessel: number;
    by: number;
  }
  interface Thawed {
    type: "thawed";
    vessel: number;
  }
  type Change = Commanded | Moved | Supplied | TorpedoLaunched | TorpedoFlew | MineLaid | MineArmed | MineGone | ResourceAdded | ResourceGone | Beam | Exploded | Damaged | Destroyed | Frozen | Thawed;
  interface TickVessel {
    vessel: number;
    hp: number;
    energy: number;
    position: number[];
    frozen: boolean;
    cooldowns: Record<string, number>;
    scanned: boolean;
    events: (Damage | ActiveScan | PassiveScan | BroadcastHeard | Apocalypse | LowEnergy | MoveAborted | IemDamage | IemFrozen | ResourceFullCharge | ResourceDepleted)[];
    mines: number;
  }
  interface RefusedOrder {
    vessel: number;
    command: Move | FireTorpedo | FireLaser | FireIem | DropMine | ScanRadar | Broadcast | Autodestruction;
    code: string;
    message: string;
  }
  interface Tick {
    type: "tick";
    tick: number;
    bankMs: number;
    vessels: TickVessel[];
    lost: TickVessel[];
    refused: RefusedOrder[];
    beacons: Beacon[];
    points: Record<string, number>;
    allies?: Ally[];
  }
  interface Order {
    vessel: number;
    command: Move | FireTorpedo | FireLaser | FireIem | DropMine | ScanRadar | Broadcast | Autodestruction;
  }
  interface Shape {
    type: "Shape";
    color?: string;
  }
  interface Mark {
    type: "mark";
    at: number[];
    radius?: number;
    color?: string;
  }
  interface Line {
    type: "line";
    at: number[];
    to: number[];
    color?: string;
  }
  interface Label {
    type: "label";
    at: number[];
    text: string;
    color?: string;
  }
  type Drawing = Mark | Line | Label;
  interface TickDone {
    type: "tick.done";
    tick: number;
    commands?: Order[];
    log?: string;
    draw?: (Mark | Line | Label)[];
    ref?: number;
  }
  interface Note {
    type: "note";
    player: string;
    team: string;
    roundNumber: number;
    tick: number;
    ms: number;
    centre: number[];
    received?: Tick;
    log?: string;
    draw?: (Mark | Line | Label)[];
  }
  type TurnCause = "acted" | "clock_spent" | "idle" | "offline" | "resumed" | "started";
  interface Ok {
    type: "ok";
    ref?: number;
    token?: string;
    match?: string;
    name?: string;
    mode?: string;
  }
  interface Refused {
    type: "refused";
    code: string;
    message: string;
    ref?: number;
  }
  interface LobbyChanged {
    type: "lobby.changed";
    modes: Mode[];
    rooms: Room[];
  }
  interface StateChanged {
    type: "match.stateChanged";
    match: Match;
    you: You;
  }
  interface TallyChanged {
    type: "match.tally";
    players: Player[];
  }
  interface ObjectiveChanged {
    type: "objective.changed";
    points: Record<string, number>;
    holders: (string | null)[];
    contested: boolean[];
  }
  interface AlliesChanged {
    type: "allies.changed";
    allies: Ally[];
  }
  interface RoundStarted {
    type: "round.started";
    roundNumber: number;
  }
  interface RoundEnded {
    type: "round.ended";
    roundNumber: number;
    winner: string | null;
  }
  interface MatchEnded {
    type: "match.ended";
    result: Result;
  }
  interface ResultPending {
    type: "match.resultPending";
    match: string;
  }
  interface MatchResumed {
    type: "match.resumed";
    match: string;
  }
  interface RoomClosed {
    type: "match.closed";
    match: string;
    reason?: "called_away" | "removed" | "replaced";
  }
  interface RematchOffered {
    type: "match.rematchOffered";
    match: string;
    room: string;
    by: string;
  }
  interface TurnChanged {
    type: "turn.changed";
    cause: "acted" | "clock_spent" | "idle" | "offline" | "resumed" | "started";
    turn: Turn;
  }
  interface VesselEvents {
    type: "vessel.events";
    vessel: number;
    seq: number;
    hp: number;
    energy: number;
    position: number[];
    events: (Damage | ActiveScan | PassiveScan | BroadcastHeard | Apocalypse | LowEnergy | MoveAborted | IemDamage | IemFrozen | ResourceFullCharge | ResourceDepleted)[];
    frozen?: boolean;
    scanned?: boolean;
    lastRef?: number;
    cooldowns?: Record<string, number>;
  }
  interface SpectateStateChanged {
    type: "spectate.stateChanged";
    match: Match;
  }
  interface SpectateWorld {
    type: "spectate.world";
    ms: number;
    world: World;
  }
  interface SpectateFrame {
    type: "spectate.frame";
    ms: number;
    changes: (Commanded | Moved | Supplied | TorpedoLaunched | TorpedoFlew | MineLaid | MineArmed | MineGone | ResourceAdded | ResourceGone | Beam | Exploded | Damaged | Destroyed | Frozen | Thawed)[];
    tick?: number;
  }
  interface ReplayHeader {
    type: "replay";
    version: number;
    match: string;
    mode: string;
    settings: Record<string, unknown> | null;
  }
  type SharedNotice = TallyChanged | ObjectiveChanged | RoundStarted | RoundEnded | MatchEnded | MatchResumed | TurnChanged;
  type FeedMessage = SpectateStateChanged | SpectateWorld | SpectateFrame | TallyChanged | ObjectiveChanged | RoundStarted | RoundEnded | MatchEnded | MatchResumed | TurnChanged;
  type PlayerNotice = StateChanged | VesselEvents | Tick | AlliesChanged | RematchOffered;
  type Notice = Ok | Refused | LobbyChanged | ResultPending | RoomClosed | StateChanged | VesselEvents | Tick | AlliesChanged | RematchOffered | SpectateStateChanged | SpectateWorld | SpectateFrame | TallyChanged | ObjectiveChanged | RoundStarted | RoundEnded | MatchEnded | MatchResumed | TurnChanged;
  type Ref = number | string | null;
  interface Request {
    type: "Request";
    ref?: number;
  }
  interface Login {
    type: "login";
    name: string;
    key?: string;
    token?: string;
    bot?: boolean;
    lockstep?: boolean | "by_ticks";
    takeOver?: boolean;
    pilot?: string;
    match?: string;
    fleet?: number[][];
    ref?: number;
  }
  interface WatchLobby {
    type: "lobby.watch";
    once?: boolean;
    ref?: number;
  }
  interface CreateMatch {
    type: "match.create";
    mode: string;
    seats?: number;
    fleet?: number[][];
    private?: boolean;
    ref?: number;
  }
  interface PeekMatch {
    type: "match.peek";
    match: string;
    ref?: number;
  }
  interface Rematch {
    type: "match.rematch";
    match: string;
    fleet?: number[][];
    ref?: number;
  }
  interface JoinMatch {
    type: "match.join";
    match: string;
    fleet?: number[][];
    ref?: number;
  }
  interface QuickMatch {
    type: "match.quick";
    mode: string;
    fleet?: number[][];
    ref?: number;
  }
  interface Exhibition {
    type: "match.exhibition";
    mode: string;
    key?: string;
    ref?: number;
  }
  interface SetFleet {
    type: "match.setFleet";
    fleet: number[][];
    ref?: number;
  }
  interface Assign {
    type: "match.assign";
    player: string;
    team: string;
    ref?: number;
  }
  interface AddBot {
    type: "match.addBot";
    bot?: string;
    ref?: number;
  }
  interface FillRoom {
    type: "match.fill";
    bot?: string;
    ref?: number;
  }
  interface RemovePlayer {
    type: "match.remove";
    player: string;
    ref?: number;
  }
  interface StartMatch {
    type: "match.start";
    ref?: number;
  }
  interface Leave {
    type: "match.leave";
    ref?: number;
  }
  interface Surrender {
    type: "match.surrender";
    ref?: number;
  }
  interface VesselCommand {
    type: "vessel.command";
    vessel: number;
    command: Move | FireTorpedo | FireLaser | FireIem | DropMine | ScanRadar | Broadcast | Autodestruction;
    careful?: boolean;
    ref?: number;
  }
  interface Deploy {
    type: "turn.deploy";
    vessel: number;
    position: number[];
    ref?: number;
  }
  interface Reinforce {
    type: "turn.reinforce";
    vessel: number;
    kind: "energy" | "hull";
    amount: number;
    ref?: number;
  }
  interface TurnMove {
    vessel: number;
    direction: Cell;
  }
  interface EndTurn {
    type: "turn.end";
    moves?: TurnMove[];
    ref?: number;
  }
  interface Spectate {
    type: "spectate.join";
    match: string;
    key?: string;
    ref?: number;
  }
  interface StopSpectating {
    type: "spectate.leave";
    ref?: number;
  }
  type PlayRequest = VesselCommand | Deploy | Reinforce | EndTurn;
  type SeatRequest = SetFleet | Assign | AddBot | FillRoom | RemovePlayer | StartMatch | Leave | Surrender | VesselCommand | Deploy | Reinforce | EndTurn;
  type JoinRequest = CreateMatch | JoinMatch | QuickMatch | Rematch;
  type MatchRequest = Login | WatchLobby | PeekMatch | CreateMatch | JoinMatch | QuickMatch | Rematch | Exhibition | Spectate | StopSpectating | SetFleet | Assign | AddBot | FillRoom | RemovePlayer | StartMatch | Leave | Surrender | VesselCommand | Deploy | Reinforce | EndTurn;
  type MatchState = "MATCH_STARTING" | "ROUND_STARTING" | "ROUND_ONGOING" | "ROUND_ENDING" | "MATCH_ENDED";
  type Phase = "DEPLOYMENT" | "REINFORCEMENT" | "OPERATIONS";
  type MatchKind = "arena" | "bench" | "exhibition" | "official" | "quick" | "room";
  type PlayerStatus = "left" | "playing" | "surrendered";
  type Pause = "organiser" | "restart";
  type ObjectiveName = "beacons" | "elimination";
  type Timing = "arrival" | "tick";
  type Ending = "abandoned" | "aborted" | "called_away" | "elimination" | "failed" | "forfeit" | "points" | "ruling" | "surrender" | "time" | "void";
  interface Tally {
    kills: number;
    losses: number;
    shots: number;
    damageDealt: number;
    damageTaken: number;
  }
  interface Team {
    name: string;
    score: number;
  }
  interface Player {
    name: string;
    team: string;
    bot: boolean;
    connected: boolean;
    status: "left" | "playing" | "surrendered";
    hp: number;
    stats: Tally;
    maxHp: number;
    roundDamage: number;
  }
  interface Turn {
    number: number;
    player: string;
    phase: Phase;
    supplies: number;
    idleLeftMs: number;
    clocksMs: Record<string, number>;
    away: boolean;
  }
  interface Beacon {
    at: number[];
    radius: number;
    holder: string | null;
    contested: boolean;
  }
  interface CommandView {
    type: string;
    cost: number;
    cooldown: number;
    attack: boolean;
    path: "beam" | "flight" | "piercing" | "projectile" | null;
    stat: number;
    ranges: number[] | null;
  }
  interface Ally {
    name: string;
    position: number[];
  }
  interface Match {
    id: string;
    mode: string;
    kind: "arena" | "bench" | "exhibition" | "official" | "quick" | "room";
    label: string | null;
    state: MatchState;
    creator: string | null;
    seats: number;
    size: number[];
    roundNumber: number;
    maxRounds: number;
    scoreLimit: number;
    leftMs: number | null;
    paused: "organiser" | "restart" | null;
    teams: Team[];
    players: Player[];
    turn: Turn | null;
    timing: "arrival" | "tick";
    points: Record<string, number>;
    targetPoints: number | null;
    private: boolean;
    awaited: string[];
  }
  interface OwnVessel {
    number: number;
    name: string;
    stats: number[];
    hp: number;
    energy: number;
    position: number[];
    heading: number[];
    frozen: boolean;
    acted: boolean;
    maxHp: number;
    cooldowns: Record<string, number>;
  }
  interface Zone {
    centre: number[];
    radius: number;
  }
  interface You {
    name: string;
    vessels: OwnVessel[];
    zone: Zone | null;
    rules: Rules;
    commands: CommandView[];
    beacons: Beacon[];
    mines: number[][];
    allies: Ally[];
    seed: number;
  }
  interface Room {
    id: string;
    mode: string;
    kind: "arena" | "bench" | "exhibition" | "official" | "quick" | "room";
    label: string | null;
    state: MatchState;
    creator: string | null;
    seats: number;
    paused: "organiser" | "restart" | null;
    players: string[];
    awaited: string[];
    teams: Team[];
    private: boolean;
    out: string[];
    outage: boolean;
  }
  interface Mode {
    name: string;
    size: number[];
    seats: number;
    minSeats: number;
    maxSeats: number;
    teams: string[];
    scoreLimit: number;
    maxRounds: number;
    roundSeconds: number | null;
    turnBased: boolean;
    fleet: number[][];
    rules: Rules;
    timing: "arrival" | "tick";
    targetPoints: number | null;
    commands: CommandView[];
  }
  interface TeamResult {
    name: string;
    score: number;
    rank: number;
  }
  interface PlayerResult {
    name: string;
    team: string;
    bot: boolean;
    status: "left" | "playing" | "surrendered";
    fleet: number[][];
    stats: Tally;
  }
  interface HullSample {
    ms: number;
    hp: Record<string, number>;
  }
  interface RoundResult {
    number: number;
    winner: string | null;
    ending: "abandoned" | "aborted" | "called_away" | "elimination" | "failed" | "forfeit" | "points" | "ruling" | "surrender" | "time" | "void";
    ms: number;
    hull: HullSample[];
    points: Record<string, number>;
  }
  interface Result {
    id: string;
    mode: string;
    kind: "arena" | "bench" | "exhibition" | "official" | "quick" | "room";
    label: string | null;
    seats: number;
    size: number[];
    seed: number;
    startedAt: number;
    endedAt: number;
    ending: "abandoned" | "aborted" | "called_away" | "elimination" | "failed" | "forfeit" | "points" | "ruling" | "surrender" | "time" | "void";
    winner: string | null;
    teams: TeamResult[];
    players: PlayerResult[];
    rounds: RoundResult[];
    corrected: boolean;
    rated: boolean;
  }
  type Cell = number[];
  type Stats = number[];
  interface Message {
    type: "Message";
  }
}
