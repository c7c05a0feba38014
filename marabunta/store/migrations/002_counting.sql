ALTER TABLE matches ADD COLUMN old INTEGER NOT NULL DEFAULT 0;  -- 1 if version 1.0.0 stored it
ALTER TABLE matches ADD COLUMN kind TEXT;
ALTER TABLE matches ADD COLUMN excluded TEXT;  -- why it counts for nothing, or NULL
ALTER TABLE matches ADD COLUMN stage TEXT;     -- JSON: the round that it was set aside from
ALTER TABLE matches ADD COLUMN ruling TEXT;    -- JSON: the latest
ALTER TABLE matches ADD COLUMN unrated TEXT;   -- derived, with the placings: why it moved no rating
UPDATE matches SET
    old = 1,
    kind = json_extract(summary, '$.kind'),
    excluded = CASE WHEN json_extract(summary, '$.ending') IN ('aborted', 'failed', 'void') THEN 'ending' END;
CREATE INDEX matches_by_kind ON matches (kind, seq);

-- These reasons were given in private, and stay so.
UPDATE matches SET ruling = (
    SELECT json_object(
        'at', json_extract(correction, '$.at'),
        'reason', NULL,
        'winnerBefore', json_extract(correction, '$.before.winner'),
        'endingBefore', json_extract(correction, '$.before.ending')
    ) FROM corrections WHERE json_extract(correction, '$.match') = matches.id ORDER BY corrections.seq DESC LIMIT 1
) WHERE json_extract(summary, '$.corrected');

-- Derived from matches: each player's outcome in each match, and their record in the mode after it.
DROP TABLE placings;
CREATE TABLE placings (
    mode TEXT NOT NULL,
    player TEXT NOT NULL,
    seq INTEGER NOT NULL REFERENCES matches,
    outcome TEXT CHECK (outcome IN ('win', 'draw', 'loss')),  -- NULL if the match counts for nothing
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    rated INTEGER NOT NULL,    -- how many matches have moved the skill
    mu REAL,
    sigma REAL,
    practised_at REAL,         -- when the match ended, if it was rated practice
    PRIMARY KEY (mode, player, seq)
) WITHOUT ROWID;
CREATE INDEX placings_by_player ON placings (player, seq);
CREATE INDEX placings_of_practice ON placings (mode, player, practised_at) WHERE practised_at IS NOT NULL;
REPLACE INTO outdated SELECT mode, min(seq) FROM matches GROUP BY mode;

UPDATE documents SET body = json_set(
    body,
    '$.opened', json_array_length(body, '$.rounds'),
    '$.old_table', json(CASE json_extract(body, '$.state') WHEN 'finished' THEN 'true' ELSE 'false' END)
) WHERE kind = 'tournament';
