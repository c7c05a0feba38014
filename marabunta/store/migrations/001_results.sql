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
    player TEXT NOT NULL,
    seq INTEGER NOT NULL REFERENCES matches,
    mode TEXT NOT NULL,
    outcome TEXT NOT NULL CHECK (outcome IN ('win', 'draw', 'loss')),
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    PRIMARY KEY (player, seq)
) WITHOUT ROWID;
CREATE INDEX placings_by_mode ON placings (mode, seq);

-- Derived from placings: each player's latest in each mode.
CREATE TABLE standings (
    mode TEXT NOT NULL,
    player TEXT NOT NULL,
    seq INTEGER NOT NULL,
    PRIMARY KEY (mode, player)
) WITHOUT ROWID;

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
