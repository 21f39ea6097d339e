-- The code search index, filled in the background or by the first search. Changing this file rebuilds it.

-- `sort` is code, test or text.
CREATE TABLE sources (doc INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, hash TEXT NOT NULL, sort TEXT NOT NULL);
CREATE VIRTUAL TABLE by_path USING fts5(terms, tokenize = "ascii tokenchars '.+#'");
CREATE VIRTUAL TABLE by_contents USING fts5(terms, tokenize = "ascii tokenchars '.+#'");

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

-- The commits that lead to `head`, oldest first, and their files under today's names.
CREATE TABLE head (id TEXT NOT NULL);
CREATE TABLE commits (doc INTEGER PRIMARY KEY, id TEXT NOT NULL, subject TEXT NOT NULL);
CREATE VIRTUAL TABLE by_subject USING fts5(terms, tokenize = "ascii tokenchars '.+#'");
CREATE TABLE touches (doc INTEGER NOT NULL, path TEXT NOT NULL, PRIMARY KEY (doc, path)) WITHOUT ROWID;
CREATE INDEX touches_by_path ON touches (path);
CREATE TABLE churn (path TEXT PRIMARY KEY, weight REAL NOT NULL) WITHOUT ROWID;
