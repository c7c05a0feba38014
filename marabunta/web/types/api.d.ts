/** Written by `npm run types` from marabunta/protocol, which says what each field means. */
declare namespace Api {
  interface Names {
    names: string[];
  }
  interface KeyImport {
    text: string;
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
  interface Overview {
    connections: number;
    players: Presence[];
    troubles: Trouble[];
    matches: Wire.Room[];
    universe: Universe;
    alerts: string[];
    keyless: Record<string, string[]>;
  }
  type Format = "knockout" | "round-robin" | "swiss";
  type TournamentState = "created" | "finished" | "paused" | "running";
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
  }
  interface MatchSummary {
    id: string;
    mode: string;
    kind: "arena" | "bench" | "exhibition" | "official" | "quick" | "room";
    label: string | null;
    endedAt: number;
    ending: "abandoned" | "aborted" | "elimination" | "failed" | "forfeit" | "ruling" | "surrender" | "time" | "void";
    winner: string | null;
    teams: Wire.TeamResult[];
    corrected: boolean;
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
    rating?: number;
  }
  interface TeamMatch {
    match: MatchSummary;
    outcome: "draw" | "loss" | "win";
    rating: number;
  }
  interface Game {
    match: string;
    state: "finished" | "running" | "waiting";
    winner: string | null;
    ending: "abandoned" | "aborted" | "elimination" | "failed" | "forfeit" | "ruling" | "surrender" | "time" | "void" | null;
  }
  interface Pairing {
    teams: string[];
    games: Game[];
    decided: boolean;
    winner: string | null;
  }
  interface Tournament {
    name: string;
    format: "knockout" | "round-robin" | "swiss";
    mode: string;
    bestOf: number;
    state: "created" | "finished" | "paused" | "running";
    teams: string[];
    totalRounds: number;
    rounds: Pairing[][];
    standings: Standing[];
    champion: string | null;
  }
  interface NewTournament {
    name: string;
    format: "knockout" | "round-robin" | "swiss";
    teams: string[];
    mode?: string;
    bestOf?: number;
    noShowSeconds?: number | null;
  }
  interface Named {
    name: string;
  }
  interface Dispute {
    reason: string;
  }
  interface Ruling {
    reason: string;
    winner: string | null;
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
  }
}
