-- Are a player's measures higher in the games that it won?
WITH means AS (
    SELECT role, player, result, avg(maxlvlach) AS maxlvlach, avg(nfpmach) AS nfpmach,
        avg(nfl) AS nfl, avg(npl) AS npl, avg(stfpe) AS stfpe
    FROM moves JOIN sides USING (game, colour)
    WHERE result IN ('won', 'lost') AND repeats IS NULL GROUP BY game, colour
)
SELECT player, role, result, count(*) AS games, round(avg(maxlvlach), 3) AS maxlvlach,
    round(avg(nfpmach), 3) AS nfpmach, round(avg(nfl), 2) AS nfl, round(avg(npl), 2) AS npl,
    round(avg(stfpe), 2) AS stfpe
FROM means GROUP BY role, player, result ORDER BY role, player, result DESC;
