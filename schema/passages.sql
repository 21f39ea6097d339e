-- The code search index, filled by the first search. Changing this file rebuilds it.

CREATE TABLE sources (path TEXT PRIMARY KEY, hash TEXT NOT NULL) WITHOUT ROWID;

-- A symbol, or a window of lines in a file that has none.
CREATE TABLE passages (
    path TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    signature TEXT NOT NULL,
    doc TEXT NOT NULL
);
CREATE INDEX passages_by_path ON passages (path);
CREATE VIRTUAL TABLE postings USING fts5(name, about, body, tokenize = "ascii tokenchars '.+#'");

-- Keyed by a hash of the model's name and the text, so an edit elsewhere in the file costs nothing.
CREATE TABLE vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL);
