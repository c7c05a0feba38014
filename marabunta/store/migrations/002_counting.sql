ALTER TABLE matches ADD COLUMN old INTEGER NOT NULL DEFAULT 0;  -- 1 if version 1.0.0 stored it
ALTER TABLE matches ADD COLUMN set_aside TEXT;                  -- 'displaced' or 'deleted'
ALTER TABLE matches ADD COLUMN stage TEXT;                      -- JSON: the round that it was set aside from
ALTER TABLE matches ADD COLUMN ruling TEXT;                     -- JSON: the latest
ALTER TABLE matches ADD COLUMN unrated TEXT;                    -- derived, with the placings: why it moved no rating
UPDATE matches SET old = 1;
