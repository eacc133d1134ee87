-- For a session's game that its subject had played before: the number of that earlier game.
ALTER TABLE games ADD COLUMN repeats INTEGER;

DROP VIEW sides;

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
    generation,
    repeats
FROM games, (SELECT 'black' AS colour UNION ALL SELECT 'white');

-- A folder may hold one run today and another tomorrow, so a run is known by its champions.
CREATE TABLE runs (
    name TEXT PRIMARY KEY,  -- as a player of games
    source TEXT NOT NULL,
    start TEXT  -- what it began from, which earlier versions did not note
) STRICT;

CREATE TABLE champions (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    generation INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (run, generation)
) STRICT, WITHOUT ROWID;

INSERT INTO runs (name, source)
SELECT player, min(source) FROM sides JOIN games ON id = game
WHERE role = 'champion' GROUP BY player;
