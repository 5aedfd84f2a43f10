-- `query` is JSON. `picture` is the file that it searches with, when that is not in the library.
CREATE TABLE IF NOT EXISTS searches (
    name TEXT PRIMARY KEY,
    query TEXT NOT NULL,
    picture BLOB,
    saved TEXT NOT NULL
);
