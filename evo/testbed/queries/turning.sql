-- Does a player use a borrowed key in other orientations than those it was shown?
WITH uses AS (
    SELECT role, player, form, free_form, keys.colour = sides.colour AS is_own,
        row_number() OVER (ORDER BY generation, game, move) AS time
    FROM keys JOIN sides USING (game)
    WHERE fate = 'used' AND kind != 'open_four' AND role != 'opponent' AND repeats IS NULL
), compared AS (
    SELECT role, player, is_own,
        NOT first_value(is_own) OVER (PARTITION BY role, player, free_form ORDER BY time)
            AS is_borrowed,
        max(NOT is_own) OVER (PARTITION BY role, player, form ORDER BY time) AS was_shown
    FROM uses
)
SELECT player, role, count(*) AS borrowed_uses, sum(was_shown) AS as_shown,
    sum(NOT was_shown) AS turned
FROM compared WHERE is_own AND is_borrowed GROUP BY role, player;
