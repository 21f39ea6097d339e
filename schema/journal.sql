-- The only data that cannot be made again. docs/storage.md describes the format.

CREATE TABLE operations (
    seq INTEGER PRIMARY KEY,  -- order of arrival, which the fold ignores
    id TEXT NOT NULL UNIQUE,
    clock INTEGER NOT NULL,
    line TEXT NOT NULL,       -- eight hexadecimal digits of CRC-32, then the operation as JSON
    channel TEXT NOT NULL DEFAULT ''  -- the sync that brought it; empty if none did
);
CREATE INDEX operations_by_clock ON operations (clock);

-- Finds a memory's operations by its id, its wording or its key. Derived from `line`.
CREATE TABLE handles (
    handle TEXT NOT NULL,
    seq INTEGER NOT NULL,
    PRIMARY KEY (handle, seq)
) WITHOUT ROWID;

CREATE TABLE identity (origin TEXT NOT NULL);
INSERT INTO identity VALUES (lower(hex(randomblob(6))));

-- How far consolidation, and each sync, has come. Losing one only repeats work.
CREATE TABLE cursors (name TEXT PRIMARY KEY, reached INTEGER NOT NULL) WITHOUT ROWID;
