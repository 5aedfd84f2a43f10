-- Answers to search results. `subject` is what was searched for, without its filters.
CREATE TABLE IF NOT EXISTS judgements (
    subject TEXT NOT NULL,
    hit TEXT NOT NULL,
    yes INTEGER NOT NULL,
    UNIQUE (subject, hit)
);

-- Pictures that were searched with, so that an address that names one keeps working.
CREATE TABLE IF NOT EXISTS query_pictures (id TEXT NOT NULL UNIQUE, data BLOB NOT NULL);

CREATE TABLE IF NOT EXISTS selects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    position INTEGER NOT NULL,
    video TEXT NOT NULL,
    start REAL NOT NULL,
    end REAL NOT NULL,
    note TEXT NOT NULL
);
