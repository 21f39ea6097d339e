-- What a team shares, for any number of projects. docs/teams.md describes the roles.

CREATE SCHEMA IF NOT EXISTS yaad;

-- One row. `id` tells this database from one made anew at the same address.
CREATE TABLE yaad.store (id uuid NOT NULL DEFAULT gen_random_uuid(), version integer NOT NULL);
INSERT INTO yaad.store (version) VALUES (0);

CREATE TABLE yaad.operations (
    project text NOT NULL,
    seq bigint NOT NULL,  -- in the order of commit
    id text NOT NULL,
    type text NOT NULL,
    memory text NOT NULL,
    target text NOT NULL,  -- a link's other end; else the memory again
    line text NOT NULL,    -- the operation, as JSON
    PRIMARY KEY (project, seq),
    UNIQUE (project, id)
);
CREATE INDEX ON yaad.operations (project, memory);
CREATE INDEX ON yaad.operations (project, target);

-- Each write. A client that no longer finds the last one that it saw knows of a restored backup.
CREATE TABLE yaad.batches (
    project text NOT NULL,
    last bigint NOT NULL,
    mark bigint NOT NULL DEFAULT floor(random() * 1e15),
    PRIMARY KEY (project, last)
);
