-- History. A version of a file is the hash of its bytes, with an identity: what the bytes alone do not say.
CREATE TABLE blobs (hash TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE batches (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    author TEXT NOT NULL,
    request TEXT,
    chat TEXT,
    connection TEXT,
    turn INTEGER,                         -- the batch of the mark that it belongs to
    at REAL NOT NULL,
    last_at REAL NOT NULL,
    after_change INTEGER NOT NULL,        -- the newest change when it began
    changes INTEGER NOT NULL DEFAULT 0,
    open INTEGER NOT NULL DEFAULT 0,
    state TEXT,                           -- how far it is undone
    notes TEXT,
    session TEXT                          -- of the coding agent whose hook opened it
);
CREATE INDEX open_batches ON batches (number) WHERE open;
CREATE INDEX undos_to_redo ON batches (number) WHERE kind = 'undo';
CREATE INDEX batches_by_turn ON batches (turn) WHERE turn IS NOT NULL;
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    batch INTEGER NOT NULL,
    author TEXT NOT NULL,
    operation TEXT NOT NULL,
    at REAL NOT NULL,
    moved TEXT
);
CREATE INDEX changes_by_batch ON changes (batch);
CREATE TABLE versions (
    change INTEGER NOT NULL,
    path TEXT NOT NULL,
    before TEXT,
    before_identity TEXT,
    after TEXT,
    after_identity TEXT,
    PRIMARY KEY (change, path)
) WITHOUT ROWID;
CREATE INDEX versions_by_path ON versions (path, change);
CREATE TABLE edits (
    key TEXT NOT NULL,
    aspect TEXT NOT NULL,
    change INTEGER NOT NULL,
    PRIMARY KEY (key, aspect, change)
) WITHOUT ROWID;
-- Who held an id until a change gave it to another element, or to none.
CREATE TABLE names (
    id TEXT NOT NULL,
    until INTEGER NOT NULL,
    key TEXT,
    type TEXT,
    PRIMARY KEY (id, until)
) WITHOUT ROWID;
CREATE TABLE retired (key TEXT PRIMARY KEY, type TEXT NOT NULL) WITHOUT ROWID;
-- Which parts of a batch an undo settled and which it left. `undo` is NULL if it had nothing to write.
CREATE TABLE settlements (batch INTEGER NOT NULL, undo INTEGER, settled TEXT NOT NULL, left TEXT NOT NULL);
CREATE INDEX settlements_by_batch ON settlements (batch);
CREATE INDEX settlements_by_undo ON settlements (undo);
CREATE TABLE refusals (
    id INTEGER PRIMARY KEY,
    turn INTEGER NOT NULL,
    at REAL NOT NULL,
    tool TEXT NOT NULL,
    kind TEXT NOT NULL,
    target TEXT,
    need TEXT NOT NULL,
    detour TEXT
);
CREATE INDEX refusals_by_turn ON refusals (turn);
-- File edits that an agent's hook has named, and that have not been seen yet.
CREATE TABLE announcements (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    edit BLOB NOT NULL,
    author TEXT NOT NULL,
    session TEXT NOT NULL,
    at REAL NOT NULL
);
-- The change that is being written to the files, if there is one.
CREATE TABLE pending (plan BLOB NOT NULL);

-- The files as the journal last saw them.
CREATE TABLE files (
    path TEXT PRIMARY KEY,
    hash TEXT NOT NULL,
    identity TEXT NOT NULL,
    stamp TEXT,                           -- NULL while the file is too fresh for its times to be trusted
    problem TEXT
) WITHOUT ROWID;
CREATE INDEX unreadable_files ON files (path) WHERE problem IS NOT NULL;

-- The index, which can be rebuilt from the files.
CREATE TABLE elements (key TEXT PRIMARY KEY, id TEXT NOT NULL, type TEXT NOT NULL, path TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX elements_by_id ON elements (id);
CREATE INDEX screens ON elements (id) WHERE type = 'screen';
CREATE TABLE refs (target TEXT NOT NULL, path TEXT NOT NULL, PRIMARY KEY (target, path)) WITHOUT ROWID;
CREATE INDEX refs_by_path ON refs (path);
