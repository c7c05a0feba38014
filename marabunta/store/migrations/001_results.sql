CREATE TABLE matches (
    seq INTEGER PRIMARY KEY,   -- the order in which results were stored
    id TEXT NOT NULL UNIQUE,
    mode TEXT NOT NULL,
    label TEXT,                -- the tournament, if any
    summary TEXT NOT NULL,     -- JSON, as in GET /api/matches
    result TEXT NOT NULL       -- JSON, as in match.ended
);
CREATE INDEX matches_by_mode ON matches (mode, seq);
CREATE INDEX matches_by_label ON matches (label) WHERE label IS NOT NULL;

-- Derived from matches: each player's outcome in each match that counts, and their record in the mode after it.
CREATE TABLE placings (
    mode TEXT NOT NULL,
    player TEXT NOT NULL,
    seq INTEGER NOT NULL REFERENCES matches,
    outcome TEXT NOT NULL CHECK (outcome IN ('win', 'draw', 'loss')),
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    PRIMARY KEY (mode, player, seq)
) WITHOUT ROWID;
CREATE INDEX placings_by_player ON placings (player, seq);

-- Derived from matches: who has played each mode.
CREATE TABLE players (
    mode TEXT NOT NULL,
    player TEXT NOT NULL,
    PRIMARY KEY (mode, player)
) WITHOUT ROWID;

-- After a correction: the match from which a mode's placings have yet to be worked out again.
CREATE TABLE outdated (
    mode TEXT PRIMARY KEY,
    seq INTEGER NOT NULL
);

CREATE TABLE corrections (
    seq INTEGER PRIMARY KEY,
    correction TEXT NOT NULL,  -- JSON, as in GET /api/admin/corrections
    replaced TEXT NOT NULL     -- JSON: the whole result before it
);

-- Tournaments, and the organiser's choice of universe.
CREATE TABLE documents (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    body TEXT NOT NULL,        -- JSON
    PRIMARY KEY (kind, name)
);
