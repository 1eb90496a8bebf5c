-- From format 1 to format 2.

-- 0 where there was nothing to measure, which a verdict does not hold against the subject.
ALTER TABLE observations ADD COLUMN applies INTEGER NOT NULL DEFAULT 1;

-- A row's `seal` is a digest of what it holds, made as it is stored. A tally is the sum of the seals
-- of one set of rows, so that none can be taken out or put back unnoticed. Its own seal covers the
-- project's salt, so that another project's can't stand in for it.
CREATE TABLE tallies (
    name TEXT PRIMARY KEY,
    sum TEXT NOT NULL,
    seal TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE salt (salt TEXT NOT NULL) STRICT;
INSERT INTO salt VALUES (hex(randomblob(16)));

-- `lock` is the hash of the entry that was in force when the run began, and `calls` the number of
-- calls that the project held when it was finished.
ALTER TABLE runs ADD COLUMN lock TEXT;
ALTER TABLE runs ADD COLUMN calls INTEGER;
ALTER TABLE runs ADD COLUMN seal TEXT NOT NULL DEFAULT '';

-- `format` is that in which a row was first stored. Format 1 sealed neither unfinished parts, calls
-- nor studies, so no new result is built on those.
ALTER TABLE parts ADD COLUMN format INTEGER NOT NULL DEFAULT 1;
ALTER TABLE cases ADD COLUMN seal TEXT NOT NULL DEFAULT '';
ALTER TABLE group_findings ADD COLUMN seal TEXT NOT NULL DEFAULT '';
ALTER TABLE shelf ADD COLUMN seal TEXT NOT NULL DEFAULT '';

-- `removed` counts the people who withdrew or were deleted. A rater's seal covers their answers.
ALTER TABLE studies ADD COLUMN format INTEGER NOT NULL DEFAULT 1;
ALTER TABLE studies ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE raters ADD COLUMN seal TEXT NOT NULL DEFAULT '';

-- `asked` is the name under which a model was called, and `model` the one that said it answered.
ALTER TABLE calls RENAME TO first_calls;
CREATE TABLE calls (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    format INTEGER NOT NULL,
    asked TEXT,
    model TEXT,
    seal TEXT NOT NULL DEFAULT '',
    json TEXT NOT NULL,
    UNIQUE (key, format)
) STRICT;
CREATE INDEX calls_by_name ON calls (asked, model) WHERE model IS NOT NULL;
INSERT INTO calls (key, format, json) SELECT key, 1, json FROM first_calls ORDER BY rowid;
DROP TABLE first_calls;

-- The files in calibrations/.
CREATE TABLE calibrations (
    name TEXT PRIMARY KEY,
    sha256 TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- 1 from when a rater gives up the kiosk until they come back to it. Their slot is free meanwhile.
ALTER TABLE raters ADD COLUMN has_left INTEGER NOT NULL DEFAULT 0;

-- Each table of labels that a study has written, by its hash, and the raters whose answers it holds.
CREATE TABLE handouts (
    sha256 TEXT PRIMARY KEY,
    study INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
    table_name TEXT NOT NULL,
    rater_count INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE handout_raters (
    handout TEXT NOT NULL REFERENCES handouts ON DELETE CASCADE,
    rater INTEGER NOT NULL REFERENCES raters ON DELETE CASCADE,
    PRIMARY KEY (handout, rater)
) STRICT, WITHOUT ROWID;
