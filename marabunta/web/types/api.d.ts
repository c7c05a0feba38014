/** Written by `npm run types` from marabunta/protocol, which says what each field means. */
declare namespace Api {
  interface Names {
    names: string[];
  }
  interface Sheet {
    text: string;
    column?: string | null;
  }
  interface KeyImport {
    text: string;
    column?: string | null;
    replace?: boolean;
  }
  interface SheetTeams {
    teams: string[];
    columns: string[];
  }
  interface ImportPreview {
    added: string[];
    changed: string[];
    unchanged: string[];
    columns: string[];
  }
  interface StartPreview {
    outcome: "bots" | "forfeit" | "play";
    present: string[];
    absent: string[];
    winner: string | null;
    tournament: string | null;
    lastGame: boolean;
    message: string;
  }
  interface Universe {
    size: number[];
    apocalypseSeconds?: number | null;
    apocalypseIntervalSeconds?: number;
  }
  interface Presence {
    name: string;
    address: string;
    connections: number;
    match: string | null;
  }
  interface Trouble {
    name: string;
    reason: string;
    at: number;
  }
  interface Fight {
    team: string;
    addresses: string[];
    count: number;
    at: number;
  }
  interface Overview {
    connections: number;
    players: Presence[];
    troubles: Trouble[];
    matches: Wire.Room[];
    universe: Universe;
    alerts: string[];
    keyless: Record<string, string[]>;
    teams: string[];
    fights: Fight[];
    officialGames: Record<string, string>;
  }
  type Format = "knockout" | "round-robin" | "swiss";
  type TournamentState = "created" | "finished" | "paused" | "running";
  type Hold = "every" | "next" | "off";
  type Waiting = "break" | "held" | "outage" | "ruling";
  type DecidedBy = "absence" | "bye" | "damage" | "games" | "seed" | "withdrawal";
  type SetAside = "deleted" | "deserted" | "displaced";
  type Excluded = "deleted" | "deserted" | "displaced" | "ending";
  type Unrated = "house" | "repeat" | "seed" | "unplayed";
  interface Problem {
    code: string;
    message: string;
  }
  interface ServerInfo {
    version: string;
    needKeys: boolean;
    councilMinute: number | null;
    bots: string[];
    modes: string[];
    formats: ("knockout" | "round-robin" | "swiss")[];
  }
  interface Stage {
    number: number;
    name: "final" | "quarter-final" | "round" | "semi-final" | "third place";
  }
  interface LastRuling {
    at: number;
    reason: string | null;
    winnerBefore: string | null;
    endingBefore: "abandoned" | "aborted" | "called_away" | "elimination" | "failed" | "forfeit" | "points" | "ruling" | "surrender" | "time" | "void";
  }
  interface MatchSummary {
    id: string;
    mode: string;
    kind: "arena" | "bench" | "exhibition" | "official" | "quick" | "room";
    label: string | null;
    endedAt: number;
    ending: "abandoned" | "aborted" | "called_away" | "elimination" | "failed" | "forfeit" | "points" | "ruling" | "surrender" | "time" | "void";
    winner: string | null;
    teams: Wire.TeamResult[];
    corrected: boolean;
    round: Stage | null;
    counts: boolean;
    excluded: "deleted" | "deserted" | "displaced" | "ending" | null;
    rated: boolean;
    unrated: "house" | "repeat" | "seed" | "unplayed" | null;
    ruling: LastRuling | null;
    points: Record<string, number> | null;
  }
  interface Standing {
    team: string;
    played: number;
    wins: number;
    draws: number;
    losses: number;
    points?: number;
    opponents?: number;
    mutual?: number;
    games?: number;
    damage?: number;
    rating?: number | null;
    byes?: number;
    status?: "absent" | "present" | "withdrawn";
  }
  interface TeamMatch {
    match: MatchSummary;
    outcome: "draw" | "loss" | "win";
    rating: number | null;
  }
  interface Game {
    match: string;
    state: "finished" | "running" | "waiting";
    winner: string | null;
    ending: "abandoned" | "aborted" | "called_away" | "elimination" | "failed" | "forfeit" | "points" | "ruling" | "surrender" | "time" | "void" | null;
    counts: boolean;
    corrected: boolean;
    scores: number[] | null;
    wait: "held" | "queued" | null;
  }
  interface Pairing {
    teams: string[];
    games: Game[];
    decided: boolean;
    winner: string | null;
    decidedBy: "absence" | "bye" | "damage" | "games" | "seed" | "withdrawal" | null;
    thirdPlace: boolean;
  }
  interface TournamentSummary {
    name: string;
    format: "knockout" | "round-robin" | "swiss";
    mode: string;
    bestOf: number;
    state: "created" | "finished" | "paused" | "running";
    teamCount: number;
    round: Stage | null;
    roundsDrawn: number;
    totalRounds: number;
    champion: string | null;
    podium: string[];
    decidingGame: string | null;
    thirdPlace: boolean;
    submitted: boolean;
    breakSeconds: number;
    hold: "every" | "next" | "off";
    waiting: "break" | "held" | "outage" | "ruling" | null;
    nextRoundAt: number | null;
    changedAt: number;
    revision: string;
  }
  interface Tournament {
    name: string;
    format: "knockout" | "round-robin" | "swiss";
    mode: string;
    bestOf: number;
    state: "created" | "finished" | "paused" | "running";
    teamCount: number;
    round: Stage | null;
    roundsDrawn: number;
    totalRounds: number;
    champion: string | null;
    podium: string[];
    decidingGame: string | null;
    thirdPlace: boolean;
    submitted: boolean;
    breakSeconds: number;
    hold: "every" | "next" | "off";
    waiting: "break" | "held" | "outage" | "ruling" | null;
    nextRoundAt: number | null;
    changedAt: number;
    revision: string;
    teams: string[];
    firstRound: number;
    stages: Stage[];
    rounds: Pairing[][];
    standings: Standing[];
  }
  interface LiveSide {
    team: string;
    points: number | null;
    hp: number;
    damage: number;
  }
  interface LiveGame {
    match: string;
    label: string | null;
    leftMs: number | null;
    sides: LiveSide[];
  }
  interface Live {
    now: number;
    pinned: string | null;
    games: LiveGame[];
  }
  interface NewTournament {
    name: string;
    format: "knockout" | "round-robin" | "swiss";
    teams?: string[];
    mode?: string | null;
    bestOf?: number;
    noShowSeconds?: number | null;
    after?: string | null;
    fromLadder?: boolean;
    top?: number | null;
    thirdPlace?: boolean;
    submitted?: boolean;
    breakSeconds?: number;
    hold?: "every" | "next" | "off";
  }
  interface Named {
    name: string;
  }
  interface Entry {
    name: string;
    team: string;
  }
  interface SetHold {
    name: string;
    hold: "every" | "next" | "off";
  }
  interface SetBreak {
    name: string;
    seconds: number;
  }
  interface Deletion {
    name: string;
    keepResults?: boolean | null;
    preview?: boolean;
  }
  interface Deleted {
    discarded: number;
    stopped: number;
    preview: boolean;
  }
  interface Pin {
    match: string | null;
  }
  interface Dispute {
    reason: string;
    preview?: boolean;
    confirm?: boolean | string;
  }
  interface Ruling {
    reason: string;
    preview?: boolean;
    confirm?: boolean | string;
    winner: string | null;
  }
  interface AffectedGame {
    match: string;
    round: Stage;
    teams: string[];
    winner: string | null;
  }
  interface Effects {
    tournament: string | null;
    undone: AffectedGame[];
    stopped: AffectedGame[];
    restored: AffectedGame[];
    newGames: AffectedGame[];
    keptRounds: number[];
    redrawnRound: number | null;
    pauses: boolean;
    championBefore: string | null;
    championAfter: string | null;
    token: string | null;
  }
  interface Correction {
    match: string;
    at: number;
    reason: string;
    before: MatchSummary;
    after: MatchSummary;
  }
  type LadderState = "closed" | "frozen" | "open";
  type VersionState = "failed" | "passed" | "trial";
  type LadderGameKind = "challenge" | "rated" | "trial";
  type LadderGameState = "finished" | "playing" | "queued" | "void";
  interface LadderRow {
    team: string;
    version: number | null;
    played: number;
    rating: number;
    deviation: number;
    wins: number;
    draws: number;
    losses: number;
    house: boolean;
    settled: boolean;
  }
  interface LadderSide {
    team: string;
    version: number | null;
    fault: string | null;
    rating: number | null;
  }
  interface LadderGame {
    id: string;
    kind: "challenge" | "rated" | "trial";
    state: "finished" | "playing" | "queued" | "void";
    sides: LadderSide[];
    winner: number | null;
    ending: string | null;
    at: number;
    replay: boolean;
  }
  interface LadderStatus {
    state: "closed" | "frozen" | "open";
    mode: string;
    opensAt: number | null;
    freezesAt: number | null;
    settled: boolean;
    runners: number;
  }
  interface Ladder {
    status: LadderStatus;
    rows: LadderRow[];
    games: LadderGame[];
  }
  interface Version {
    version: number;
    submittedAt: number;
    size: number;
    state: "failed" | "passed" | "trial";
    active: boolean;
    trial: string;
    fault: string | null;
    played: number;
    rating: number | null;
  }
  interface RatingPoint {
    at: number;
    version: number | null;
    rating: number;
  }
  interface SubmissionLimits {
    uploadBytes: number;
    unpackedBytes: number;
    files: number;
    teamBytes: number;
    versions: number;
    versionsPerHour: number;
    challengesPerHour: number;
  }
  interface LadderTeam {
    team: string;
    status: LadderStatus;
    row: LadderRow | null;
    rank: number | null;
    versions: Version[];
    games: LadderGame[];
    history: RatingPoint[];
    limits: SubmissionLimits;
  }
  interface LadderLog {
    log: string;
  }
  interface SubmittedFiles {
    files: Record<string, string>;
  }
  interface VersionChoice {
    version: number;
  }
  interface Challenge {
    opponent: string;
  }
  interface LadderChange {
    at?: number | null;
  }
  interface Runner {
    name: string;
    address: string;
    jobs: number;
    playing: number;
    live: number;
    finished: number;
    failures: number;
    lastFailure: string | null;
    seenAt: number;
  }
  interface LadderAdmin {
    status: LadderStatus;
    queue: LadderGame[];
    runners: Runner[];
    unsettled: number;
    missing: string[];
    ranked: number;
  }
}
