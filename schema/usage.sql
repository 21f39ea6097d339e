-- How memories are used. It holds ids and no text, and losing it only resets some ranks.

CREATE TABLE uses (id TEXT PRIMARY KEY, count INTEGER NOT NULL, last INTEGER NOT NULL) WITHOUT ROWID;

-- Each pair that was recalled together, both ways round.
CREATE TABLE companions (
    id TEXT NOT NULL,
    other TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (id, other)
) WITHOUT ROWID;

-- The sessions that were started here. What they said and learned is in the journal.
CREATE TABLE sittings (
    workspace TEXT NOT NULL,
    session TEXT NOT NULL,
    started INTEGER NOT NULL,
    ended INTEGER,
    PRIMARY KEY (workspace, session)
) WITHOUT ROWID;

-- What the hooks have told each session.
CREATE TABLE shown (
    workspace TEXT NOT NULL,
    session TEXT NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (workspace, session, key)
) WITHOUT ROWID;
