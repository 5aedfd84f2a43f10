-- What indexing found. Paths are the file system's own bytes, since a name need not be UTF-8.

CREATE TABLE IF NOT EXISTS videos (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    content TEXT NOT NULL UNIQUE,
    prefix TEXT,
    recipe TEXT NOT NULL,
    spans INTEGER NOT NULL,
    spans_done INTEGER NOT NULL DEFAULT 0,
    damage TEXT,
    shots INTEGER NOT NULL DEFAULT 0,
    moments INTEGER NOT NULL DEFAULT 0,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    duration REAL NOT NULL,
    rate TEXT NOT NULL,
    codec TEXT NOT NULL,
    timecode TEXT,
    recorded TEXT,
    audio_channels INTEGER NOT NULL
);

-- What each path held when last seen: a video, or a reason why not.
CREATE TABLE IF NOT EXISTS files (
    path BLOB PRIMARY KEY,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    changed INTEGER NOT NULL,
    device TEXT NOT NULL,
    fingerprint BLOB NOT NULL,
    video INTEGER,
    state TEXT,
    reason TEXT,
    retry INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS files_by_video ON files (video);
CREATE INDEX IF NOT EXISTS files_by_fingerprint ON files (fingerprint);

-- Where a video was, before other content took its path.
CREATE TABLE IF NOT EXISTS former_paths (
    video INTEGER NOT NULL,
    path BLOB NOT NULL,
    PRIMARY KEY (video, path)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS folders (
    path BLOB PRIMARY KEY,
    photos INTEGER NOT NULL,
    neighbours INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS pictures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    video INTEGER NOT NULL,
    shot INTEGER NOT NULL,
    start REAL NOT NULL,
    end REAL NOT NULL,
    time REAL NOT NULL,
    role INTEGER NOT NULL,
    rank INTEGER NOT NULL,
    x REAL NOT NULL,
    y REAL NOT NULL,
    w REAL NOT NULL,
    h REAL NOT NULL,
    checksum INTEGER NOT NULL,
    data BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS pictures_by_video ON pictures (video);

-- Removed videos whose rows are still in the arrays.
CREATE TABLE IF NOT EXISTS dead (video INTEGER PRIMARY KEY, pictures INTEGER NOT NULL);

-- An array file counts only up to `rows`: whatever follows was never committed.
CREATE TABLE IF NOT EXISTS columns (
    name TEXT PRIMARY KEY,
    file TEXT NOT NULL,
    recipe TEXT NOT NULL,
    dtype TEXT NOT NULL,
    shape TEXT NOT NULL,
    rows INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    modified INTEGER NOT NULL
);

CREATE TABLE IF NOT EXISTS spaces (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    arrays BLOB NOT NULL
);

CREATE TABLE IF NOT EXISTS commits (count INTEGER NOT NULL);
INSERT INTO commits SELECT 0 WHERE NOT EXISTS (SELECT * FROM commits);
