-- What an agent's hooks look up, ready to print. Changing this file rebuilds it.

-- One for each claim that a hook could mention.
CREATE TABLE cards (
    doc INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    line TEXT NOT NULL,
    section TEXT NOT NULL,    -- its heading in a brief; empty if no brief would show it
    session TEXT NOT NULL,    -- empty unless it is one session's working memory
    rank INTEGER NOT NULL,    -- among those on one file, highest first
    is_yours INTEGER NOT NULL,
    is_settled INTEGER NOT NULL,  -- its code is as it was vouched for
    vouched TEXT NOT NULL,    -- changes when it is confirmed or revised
    severity TEXT NOT NULL,
    ground TEXT NOT NULL,     -- a checksum of its first ground
    since INTEGER NOT NULL,   -- when the code changed to give that ground, in nanoseconds
    is_committed INTEGER NOT NULL,
    is_local_rule INTEGER NOT NULL,
    hosts TEXT NOT NULL,      -- those that read it from their own files, unless it is refuted
    proposal TEXT NOT NULL    -- rule or fact; empty unless it awaits someone's word
);
CREATE INDEX proposals ON cards (proposal, rank) WHERE proposal != '';
CREATE INDEX outrun ON cards (since) WHERE severity IN ('refuted', 'doubtful');

CREATE VIRTUAL TABLE postings USING fts5(terms, tokenize = "ascii tokenchars '.+#'");

-- A card holds while each of these files has this size and these times.
CREATE TABLE watches (
    path TEXT NOT NULL,
    stamp TEXT NOT NULL,
    doc INTEGER NOT NULL,
    PRIMARY KEY (path, stamp, doc)
) WITHOUT ROWID;
CREATE INDEX watches_by_card ON watches (doc);

-- And while none of these other memories is written to.
CREATE TABLE neighbours (id TEXT NOT NULL, doc INTEGER NOT NULL, PRIMARY KEY (id, doc)) WITHOUT ROWID;
CREATE INDEX neighbours_by_card ON neighbours (doc);

-- The files, folders and globs that it is about. A glob has its regular expression.
CREATE TABLE places (
    path TEXT NOT NULL,
    doc INTEGER NOT NULL,
    pattern TEXT,
    PRIMARY KEY (path, doc)
) WITHOUT ROWID;
CREATE INDEX places_by_card ON places (doc);
CREATE INDEX globs ON places (pattern) WHERE pattern IS NOT NULL;

-- The words of each piece of code that it says to avoid, for each place where that applies.
CREATE TABLE bans (words TEXT NOT NULL, path TEXT NOT NULL, pattern TEXT, doc INTEGER NOT NULL);

-- As JSON: the prepared briefs, and what the cards were made from.
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
