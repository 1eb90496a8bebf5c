-- Format 1 of a project's database. docs/projects.md says what a project holds.

-- The plan to run next. `folder` is where the project was when the plan's absolute paths were true.
CREATE TABLE draft (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    plan TEXT NOT NULL,
    folder TEXT NOT NULL
) STRICT;

-- Each plan that was run, with the hashes of its inputs as JSON. The latest with a case is shown.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    plan TEXT NOT NULL,
    folder TEXT NOT NULL,
    inputs TEXT NOT NULL,
    version TEXT NOT NULL,
    digest TEXT NOT NULL,
    started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
) STRICT;

-- One check's work. The fingerprint covers all that its results depend on, so runs that agree on
-- it share the part. `context` is what its screens need beside the cases, and `findings` is null
-- until every case is in. Both are JSON.
CREATE TABLE parts (
    id INTEGER PRIMARY KEY,
    check_name TEXT NOT NULL,
    fingerprint TEXT NOT NULL UNIQUE,
    total INTEGER NOT NULL,
    context TEXT NOT NULL,
    findings TEXT
) STRICT;

CREATE TABLE run_parts (
    run INTEGER NOT NULL REFERENCES runs,
    seq INTEGER NOT NULL,
    part INTEGER NOT NULL REFERENCES parts,
    PRIMARY KEY (run, seq)
) STRICT, WITHOUT ROWID;

-- A case is written in one transaction with its observations and records.
CREATE TABLE cases (
    part INTEGER NOT NULL REFERENCES parts,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    source TEXT NOT NULL,
    title TEXT NOT NULL,
    PRIMARY KEY (part, position),
    UNIQUE (part, name)
) STRICT, WITHOUT ROWID;

-- A subject, metric, group and facets, as JSON.
CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    json TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE observations (
    part INTEGER NOT NULL,
    position INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    series INTEGER NOT NULL REFERENCES series,
    value REAL,
    reason TEXT,
    CHECK ((value IS NULL) <> (reason IS NULL)),
    PRIMARY KEY (part, position, seq),
    FOREIGN KEY (part, position) REFERENCES cases
) STRICT, WITHOUT ROWID;

-- Rows of a check's own tables, as JSON.
CREATE TABLE records (
    part INTEGER NOT NULL,
    table_name TEXT NOT NULL,
    position INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    json TEXT NOT NULL,
    UNIQUE (part, table_name, position, seq),
    FOREIGN KEY (part, position) REFERENCES cases
) STRICT;

-- What cases share, such as a trained model. The bytes are in shelf/<sha256>.
CREATE TABLE shelf (
    key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    sha256 TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Every call to a language model or a narrator's endpoint, as JSON. The key covers the server, the
-- prompt and the repeat, so no call is made twice, whichever run asks.
CREATE TABLE calls (
    key TEXT PRIMARY KEY,
    json TEXT NOT NULL
) STRICT;

-- The digests of a finished part's rows, as JSON.
CREATE TABLE seals (
    part INTEGER PRIMARY KEY REFERENCES parts,
    json TEXT NOT NULL
) STRICT;

-- A part's findings for the groups that its context lists under `grouping`, as JSON.
CREATE TABLE group_findings (
    part INTEGER NOT NULL REFERENCES parts,
    grouping TEXT NOT NULL,
    findings TEXT NOT NULL,
    PRIMARY KEY (part, grouping)
) STRICT;

-- People's acts: the book `plan` holds the lock and its amendments, and `reviews` what was said of
-- cases. Rows are only added, and each hash covers the one before it.
CREATE TABLE ledger (
    book TEXT NOT NULL,
    seq INTEGER NOT NULL,
    date TEXT NOT NULL,
    json TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (book, seq)
) STRICT;

CREATE TABLE ledger_heads (
    book TEXT PRIMARY KEY,
    hash TEXT NOT NULL,
    entries INTEGER NOT NULL
) STRICT;
