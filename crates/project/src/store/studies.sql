
-- A study. `key` stands in its link, `parts` lists the fingerprints of the work that it was drawn
-- from, and `design` never changes. Both are JSON.
CREATE TABLE studies (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    key TEXT NOT NULL UNIQUE,
    simulated INTEGER NOT NULL,
    open INTEGER NOT NULL,
    code TEXT NOT NULL,
    parts TEXT NOT NULL,
    design TEXT NOT NULL
) STRICT;

-- `name` is a pseudonym, and `token` the hash of what the rater's browser holds. `model` is set for
-- a language model's sample. `turn` counts the changes to the answers, so that a request that is
-- sent twice is applied once. Times are in seconds since 1970.
CREATE TABLE raters (
    id INTEGER PRIMARY KEY,
    study INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    name TEXT NOT NULL,
    token TEXT,
    model TEXT,
    outside_id TEXT,
    outside_study TEXT,
    outside_session TEXT,
    slot INTEGER,
    turn INTEGER NOT NULL DEFAULT 0,
    started INTEGER NOT NULL DEFAULT (unixepoch()),
    seen INTEGER NOT NULL DEFAULT (unixepoch()),
    finished INTEGER NOT NULL DEFAULT 0,
    excluded TEXT,
    UNIQUE (study, name),
    UNIQUE (study, token),
    UNIQUE (study, outside_id)
) STRICT;

-- `passed` is set for an attention check, and `reason` where a model's reply could not be read.
CREATE TABLE answers (
    rater INTEGER NOT NULL REFERENCES raters ON DELETE CASCADE,
    step INTEGER NOT NULL,
    item INTEGER NOT NULL,
    practice INTEGER NOT NULL,
    passed INTEGER,
    flipped INTEGER,
    answer TEXT,
    reason TEXT,
    millis INTEGER,
    CHECK ((answer IS NULL) <> (reason IS NULL)),
    PRIMARY KEY (rater, step)
) STRICT, WITHOUT ROWID;
