-- A label table or folder, with its tags as a JSON list.
CREATE TABLE IF NOT EXISTS label_sources (source BLOB PRIMARY KEY, tags TEXT NOT NULL);

-- What a source says of a video. `said` is the revision at which it last said something new.
CREATE TABLE IF NOT EXISTS label_rows (
    source BLOB NOT NULL,
    video TEXT NOT NULL,
    path BLOB NOT NULL,
    yes_tags TEXT NOT NULL,
    no_tags TEXT NOT NULL,
    complete INTEGER NOT NULL,
    site TEXT NOT NULL,
    said INTEGER NOT NULL,
    PRIMARY KEY (source, video)
) WITHOUT ROWID;

-- Answers given one at a time. They outrank every table.
CREATE TABLE IF NOT EXISTS corrections (
    tag TEXT NOT NULL,
    video TEXT NOT NULL,
    path BLOB NOT NULL,
    present INTEGER NOT NULL,
    PRIMARY KEY (tag, video)
) WITHOUT ROWID;

-- One row at most, counting the changes to all of the above.
CREATE TABLE IF NOT EXISTS label_revision (one INTEGER PRIMARY KEY, revision INTEGER NOT NULL);
