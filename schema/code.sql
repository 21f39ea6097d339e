-- What parsing and git found out, so that the graph is rebuilt without either.
-- Changing this file rebuilds it.

CREATE TABLE files (
    path TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,     -- size and times, to skip reading it
    hash TEXT NOT NULL,      -- empty once the file is gone
    language TEXT NOT NULL,
    skipped TEXT NOT NULL,   -- why it was not parsed
    has_errors INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    wiring BLOB,             -- compressed JSON
    outline BLOB             -- compressed JSON
);
CREATE INDEX files_by_revision ON files (revision);

CREATE TABLE symbols (
    path TEXT NOT NULL,
    name TEXT NOT NULL,
    short TEXT NOT NULL,
    shape TEXT NOT NULL,
    PRIMARY KEY (path, name)
) WITHOUT ROWID;
CREATE INDEX symbols_by_short_name ON symbols (short);
CREATE INDEX symbols_by_shape ON symbols (shape);

-- What a file's wiring rests on: libraries that it imports, files that it consulted and keys that it
-- sought. Also the keys that it has.
CREATE TABLE uses (
    path TEXT NOT NULL,
    what TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (path, what, name)
) WITHOUT ROWID;
CREATE INDEX uses_by_name ON uses (what, name);

-- The recent commits by id, and what they say of each file. Compressed JSON.
CREATE TABLE history (log BLOB NOT NULL);
CREATE TABLE habits (path TEXT PRIMARY KEY, habits BLOB);

-- The last verdict on each memory that was ever in doubt or whose code moved.
CREATE TABLE marks (
    memory TEXT PRIMARY KEY,
    freshness TEXT NOT NULL,
    places TEXT NOT NULL,
    severity TEXT NOT NULL,
    revision INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX marks_by_revision ON marks (revision);

-- The files whose contents a mark rests on. One that rests on more has a row with no path.
CREATE TABLE watches (
    path TEXT NOT NULL,
    hash TEXT NOT NULL,
    memory TEXT NOT NULL,
    PRIMARY KEY (path, hash, memory)
) WITHOUT ROWID;
CREATE INDEX watches_by_memory ON watches (memory);

-- The last operation of the project's journal that the marks take account of.
CREATE TABLE marked (seq INTEGER NOT NULL, id TEXT NOT NULL);

-- Answers that are costly and depend on nothing but their key, and uncommitted code that was vouched for.
CREATE TABLE answers (question TEXT PRIMARY KEY, answer BLOB NOT NULL);

CREATE TABLE state (identity TEXT NOT NULL, revision INTEGER NOT NULL);
INSERT INTO state VALUES (lower(hex(randomblob(6))), 0);
