-- Do a subject's measures rise over a session?
SELECT player, games.number AS game, level, result, round(avg(maxlvlach), 3) AS maxlvlach,
    round(avg(nfpmach), 3) AS nfpmach, round(avg(nfl), 2) AS nfl,
    round(avg(latency_ms) FILTER (WHERE NOT interrupted)) AS latency_ms, games.repeats
FROM moves JOIN sides USING (game, colour) JOIN games ON games.id = moves.game
WHERE role = 'subject' GROUP BY games.id ORDER BY player, games.id;
