-- Paths that stay out of the library until they are named again.
CREATE TABLE IF NOT EXISTS forgotten (path BLOB PRIMARY KEY) WITHOUT ROWID;

-- A file that was indexed while still being copied keeps the id that it first got.
CREATE TABLE IF NOT EXISTS completed (content TEXT PRIMARY KEY, video TEXT NOT NULL) WITHOUT ROWID;
