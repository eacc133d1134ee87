-- Where did subjects press the buttons?
SELECT player, games.number AS game, move, kind, point, games.moves - move AS moves_left, level,
    result
FROM marks JOIN sides USING (game) JOIN games ON games.id = marks.game
    LEFT JOIN moves ON moves.game = marks.game AND moves.number = move
WHERE role = 'subject' ORDER BY player, games.number, move, kind;
