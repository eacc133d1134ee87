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

-- The analysis. docs/reference/testbed.md describes each column.

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    origin TEXT NOT NULL,
    source TEXT NOT NULL,
    number INTEGER NOT NULL,
    size INTEGER NOT NULL,
    rule TEXT NOT NULL,
    black TEXT NOT NULL,
    white TEXT NOT NULL,
    winner TEXT,
    moves INTEGER NOT NULL,
    opening INTEGER NOT NULL,
    learner TEXT,
    level INTEGER,
    generation INTEGER,
    nodes INTEGER NOT NULL,
    identity TEXT NOT NULL UNIQUE,  -- which game this is
    digest TEXT NOT NULL  -- of all that its analysis depends on
) STRICT;

CREATE TABLE moves (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    colour TEXT NOT NULL,
    point TEXT NOT NULL,
    latency_ms INTEGER,
    decided INTEGER NOT NULL,
    noticed INTEGER NOT NULL,
    achmnset TEXT NOT NULL,
    movetypach TEXT NOT NULL,
    movetypunach TEXT NOT NULL,
    maxlvlach REAL NOT NULL,
    nfpl INTEGER NOT NULL,
    nfl INTEGER NOT NULL,
    npl INTEGER NOT NULL,
    nfpmach INTEGER NOT NULL,
    stfpe INTEGER NOT NULL,
    straight_offered INTEGER NOT NULL,
    straight_taken INTEGER NOT NULL,
    diagonal_offered INTEGER NOT NULL,
    diagonal_taken INTEGER NOT NULL,
    PRIMARY KEY (game, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE keys (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    move INTEGER NOT NULL,
    colour TEXT NOT NULL,
    maker TEXT NOT NULL,
    kind TEXT NOT NULL,
    fate TEXT NOT NULL,
    threatened INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    point TEXT NOT NULL,
    stones TEXT NOT NULL,
    form TEXT NOT NULL,
    free_form TEXT NOT NULL
) STRICT;

CREATE INDEX keys_by_game ON keys (game);

CREATE VIEW sides AS
SELECT
    id AS game,
    colour,
    iif(colour = 'black', black, white) AS player,
    CASE
        WHEN origin = 'record' THEN 'player'
        WHEN colour != learner THEN 'opponent'
        ELSE iif(origin = 'run', 'champion', 'subject')
    END AS role,
    CASE
        WHEN winner = colour THEN 'won'
        WHEN winner = 'draw' THEN 'drawn'
        WHEN winner IS NOT NULL THEN 'lost'
    END AS result,
    generation
FROM games, (SELECT 'black' AS colour UNION ALL SELECT 'white');
