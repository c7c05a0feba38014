/** The bodies of the HTTP API, from marabunta/protocol/api.py. */
declare namespace Api {
  type Server = { version: string; needKeys: boolean; councilMinute: number | null; bots: string[]; modes: string[] };
  type Summary = Wire.Outcome & Omit<Wire.Heading, "seats"> & { corrected: boolean };
  type Standing = Record<"played" | "wins" | "draws" | "losses", number> & {
    team: string;
    points?: number;
    opponents?: number;
    mutual?: number;
    games?: number;
    damage?: number;
    rating?: number;
  };
  type TeamMatch = { match: Summary; outcome: "win" | "draw" | "loss"; rating: number };
  interface Game {
    match: string;
    state: "waiting" | "running" | "finished";
    winner: string | null;
    ending: Wire.Ending | null;
  }
  type Pairing = { teams: string[]; games: Game[]; decided: boolean; winner: string | null };
  interface Tournament {
    name: string;
    format: "round-robin" | "swiss" | "knockout";
    mode: string;
    bestOf: number;
    state: "created" | "running" | "paused" | "finished";
    teams: string[];
    totalRounds: number;
    rounds: Pairing[][];
    standings: Standing[];
    champion: string | null;
  }
  type Universe = { size: number[]; apocalypseSeconds: number | null; apocalypseIntervalSeconds: number };
  type Correction = { match: string; at: number; reason: string; before: Summary; after: Summary };
  interface Overview {
    connections: number;
    players: { name: string; address: string; connections: number; match: string | null }[];
    troubles: { name: string; reason: string; at: number }[];
    matches: Wire.Room[];
    universe: Universe;
    alerts: string[];
    keyless: Record<string, string[]>;
  }
}
