-- How memories are used. It holds ids and no text, and losing it only resets some ranks.

CREATE TABLE uses (id TEXT PRIMARY KEY, count INTEGER NOT NULL, last INTEGER NOT NULL) WITHOUT ROWID;

-- Each pair that was recalled together, both ways round.
CREATE TABLE companions (
    id TEXT NOT NULL,
    other TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (id, other)
) WITHOUT ROWID;
