-- One row, from the first time that the organiser opens the ladder or sets a time.
CREATE TABLE ladder_calendar (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    state TEXT NOT NULL,
    opens_at REAL,
    freezes_at REAL
);

-- Every submission, and one row for each house bot.
CREATE TABLE ladder_versions (
    id INTEGER PRIMARY KEY,
    team TEXT NOT NULL,
    number INTEGER NOT NULL,
    digest TEXT,               -- the code is ladder/code/DIGEST.zip; NULL for a house bot
    size INTEGER NOT NULL,
    submitted_at REAL NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('trial', 'passed', 'failed')),
    fault TEXT,
    UNIQUE (team, number)
);

-- Of the build and the trial game. Unlike a game's logs, it is never pruned.
CREATE TABLE ladder_trial_logs (
    version INTEGER PRIMARY KEY REFERENCES ladder_versions,
    log TEXT NOT NULL
);

CREATE TABLE ladder_teams (
    team TEXT PRIMARY KEY,
    active INTEGER NOT NULL REFERENCES ladder_versions,
    chosen_after INTEGER NOT NULL  -- a version up to this id that passes its trial later does not replace it
);

CREATE TABLE ladder_ratings (
    version INTEGER NOT NULL REFERENCES ladder_versions,
    mode TEXT NOT NULL,
    prior_rating REAL NOT NULL,
    prior_deviation REAL NOT NULL,
    rating REAL NOT NULL,
    deviation REAL NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    played_before INTEGER NOT NULL,
    PRIMARY KEY (version, mode)
) WITHOUT ROWID;

-- Derived from the rated games: each version's record against each other.
CREATE TABLE ladder_meetings (
    version INTEGER NOT NULL REFERENCES ladder_versions,
    mode TEXT NOT NULL,
    opponent INTEGER NOT NULL REFERENCES ladder_versions,
    games INTEGER NOT NULL,
    score REAL NOT NULL,
    PRIMARY KEY (version, mode, opponent)
) WITHOUT ROWID;

CREATE TABLE ladder_games (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL CHECK (kind IN ('trial', 'rated', 'challenge')),
    mode TEXT NOT NULL,
    seed INTEGER NOT NULL,
    team TEXT NOT NULL,        -- the one for whose sake it is played
    first INTEGER NOT NULL REFERENCES ladder_versions,
    second INTEGER NOT NULL REFERENCES ladder_versions,
    queued_at REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'finished', 'void')),
    ended_at REAL,
    winner INTEGER,            -- a seat, 0 or 1
    ending TEXT,
    bytes INTEGER              -- of ladder/games/ID.zip, until it is pruned
);
CREATE INDEX ladder_games_queued ON ladder_games (seq) WHERE state = 'queued';
CREATE INDEX ladder_games_kept ON ladder_games (seq, bytes) WHERE bytes IS NOT NULL;
CREATE INDEX ladder_games_asked ON ladder_games (team, kind, queued_at);

CREATE TABLE ladder_sides (
    game INTEGER NOT NULL REFERENCES ladder_games,
    seat INTEGER NOT NULL,
    team TEXT NOT NULL,
    version INTEGER NOT NULL REFERENCES ladder_versions,
    fault TEXT,
    rating REAL,               -- after a rated game
    PRIMARY KEY (game, seat)
) WITHOUT ROWID;
CREATE INDEX ladder_sides_by_team ON ladder_sides (team, game);
