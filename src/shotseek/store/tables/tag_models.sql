-- One row at most: every tag shares the model's landmarks. `arrays` is an .npz file.
CREATE TABLE IF NOT EXISTS tag_model (stamp TEXT PRIMARY KEY, arrays BLOB NOT NULL);

-- The tags for which the model speaks, each with the threshold that a person chose, if any.
CREATE TABLE IF NOT EXISTS learned_tags (tag TEXT PRIMARY KEY, threshold REAL) WITHOUT ROWID;
