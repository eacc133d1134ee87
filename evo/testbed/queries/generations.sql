-- How did each of a run's champions deal with its own keys and with its opponents'?
WITH reigns AS (
    SELECT player, generation, count(*) AS games
    FROM sides WHERE role = 'champion' GROUP BY player, generation
), met AS (
    SELECT player, generation, kind, fate, threatened, keys.colour = sides.colour AS is_own
    FROM keys JOIN sides USING (game)
    -- A stage can be used or missed, but it comes too late to be blocked.
    WHERE role = 'champion' AND kind != 'open_four' AND (is_own OR NOT stage)
)
SELECT player AS run, generation, kind, games,
    sum(is_own AND fate = 'used') AS used,
    sum(is_own AND fate = 'missed') AS missed,
    sum(NOT is_own AND fate = 'blocked') AS blocked,
    sum(NOT is_own AND threatened AND fate != 'blocked') AS let_through
FROM met JOIN reigns USING (player, generation)
GROUP BY player, kind, generation;
