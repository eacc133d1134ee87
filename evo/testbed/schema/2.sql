-- The latency is not all thought: the board was out of sight, or the server was away.
ALTER TABLE session_moves ADD COLUMN interrupted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE moves ADD COLUMN interrupted INTEGER NOT NULL DEFAULT 0;

-- For a session that was recorded in another database: that file, and the label typed there.
ALTER TABLE session_games ADD COLUMN copied_from TEXT;
ALTER TABLE session_games ADD COLUMN typed_label TEXT;

ALTER TABLE games ADD COLUMN analysed TEXT;

-- A mark on the empty board has no row of `moves` to stand in.
CREATE TABLE marks (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    move INTEGER NOT NULL,  -- how many stones were on the board
    kind TEXT NOT NULL,
    PRIMARY KEY (game, move, kind)
) STRICT, WITHOUT ROWID;

INSERT INTO marks
SELECT game, number, 'decided' FROM moves WHERE decided
UNION ALL SELECT game, number, 'noticed' FROM moves WHERE noticed;
