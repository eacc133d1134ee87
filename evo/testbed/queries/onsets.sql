-- In which generation does a run begin to use each key, and to block it?
WITH counts AS (
    SELECT player, generation, kind,
        sum(keys.colour = sides.colour AND fate = 'used') AS used,
        sum(keys.colour = sides.colour AND fate IN ('used', 'missed')) AS held,
        sum(keys.colour != sides.colour AND fate = 'blocked') AS blocked,
        sum(keys.colour != sides.colour AND threatened) AS faced
    FROM keys JOIN sides USING (game)
    -- A stage can be used or missed, but it comes too late to be blocked.
    WHERE role = 'champion' AND kind != 'open_four' AND (keys.colour = sides.colour OR NOT stage)
    GROUP BY player, kind, generation
)
SELECT player AS run, kind,
    min(generation) FILTER (WHERE used) AS first_used,
    min(generation) FILTER (WHERE used >= 3 AND used > held / 2) AS mostly_used,
    min(generation) FILTER (WHERE blocked) AS first_blocked,
    min(generation) FILTER (WHERE blocked >= 3 AND blocked > faced / 2) AS mostly_blocked
FROM counts GROUP BY player, kind;
