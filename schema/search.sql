-- The search index: what finds candidates and filters them. Changing this file rebuilds it.

CREATE TABLE memories (
    doc INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    workspace TEXT NOT NULL,
    scope TEXT NOT NULL,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    at INTEGER NOT NULL,
    session TEXT NOT NULL,
    author TEXT NOT NULL,
    role TEXT,
    tags TEXT NOT NULL,  -- a JSON array, case folded
    pinned INTEGER NOT NULL,
    anchored INTEGER NOT NULL,
    refutable INTEGER NOT NULL,
    activity INTEGER NOT NULL,  -- an event of a tool's use
    forbids INTEGER NOT NULL,  -- it has code to avoid
    embedded INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX timeline ON memories (workspace, scope, session, at, id);
CREATE INDEX by_time ON memories (at);
CREATE INDEX by_kind ON memories (workspace, status, kind, at);
CREATE INDEX pins ON memories (at) WHERE pinned;
CREATE INDEX anchors ON memories (at) WHERE anchored;
CREATE INDEX rules ON memories (id) WHERE forbids;
CREATE INDEX working ON memories (at) WHERE scope = 'session';
CREATE INDEX awaiting_vector ON memories (doc) WHERE NOT embedded;

-- Apart from `memories`, whose rows every search reads. `record` is as in the graph, which can
-- only read a few rows by scanning them all.
CREATE TABLE texts (doc INTEGER PRIMARY KEY, text TEXT NOT NULL, record TEXT NOT NULL);

-- yaad's own tokenizer makes the terms, so FTS5 only splits them at spaces.
CREATE VIRTUAL TABLE postings USING fts5(terms, tokenize = "ascii tokenchars '.+#'");

CREATE VIRTUAL TABLE vocabulary USING fts5vocab(postings, row);

CREATE TABLE authors (name TEXT PRIMARY KEY) WITHOUT ROWID;

-- All of one model, named in `facts`. `seq` lets a process load only what it has not seen.
CREATE TABLE vectors (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    doc INTEGER NOT NULL UNIQUE,
    vector BLOB NOT NULL
);

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
