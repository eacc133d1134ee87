-- What subjects did, stored as they did it.

CREATE TABLE session_games (
    id INTEGER PRIMARY KEY,
    subject TEXT NOT NULL,
    number INTEGER NOT NULL,
    level INTEGER NOT NULL,
    colour TEXT NOT NULL,  -- the subject's
    outcome TEXT,
    started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    UNIQUE (subject, number)
) STRICT;

CREATE TABLE session_moves (
    game INTEGER NOT NULL REFERENCES session_games,
    number INTEGER NOT NULL,
    point TEXT NOT NULL,
    latency_ms INTEGER NOT NULL,
    PRIMARY KEY (game, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE session_marks (
    game INTEGER NOT NULL REFERENCES session_games,
    move INTEGER NOT NULL,  -- how many stones were on the board
    kind TEXT NOT NULL,
    PRIMARY KEY (game, move, kind)
) STRICT, WITHOUT ROWID;
