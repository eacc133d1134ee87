-- Does a player later use keys that an opponent used first?
WITH uses AS (
    SELECT role, player, free_form, keys.colour = sides.colour AS is_own,
        row_number() OVER (ORDER BY generation, game, move) AS time
    FROM keys JOIN sides USING (game)
    WHERE fate = 'used' AND kind != 'open_four' AND role != 'opponent' AND repeats IS NULL
), forms AS (
    SELECT role, player,
        min(time) FILTER (WHERE is_own) AS first_own,
        min(time) FILTER (WHERE NOT is_own) AS first_seen
    FROM uses GROUP BY role, player, free_form
)
SELECT player, role,
    count(*) FILTER (WHERE first_seen < first_own OR first_own IS NULL) AS shown,
    count(*) FILTER (WHERE first_seen < first_own) AS borrowed,
    count(*) FILTER (WHERE first_own < first_seen OR first_seen IS NULL) AS found_alone
FROM forms GROUP BY role, player;
