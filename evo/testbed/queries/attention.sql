-- Does a player take more of what rows and columns offer than of what diagonals do?
SELECT player, role,
    sum(straight_offered) AS straight_offered,
    round(1.0 * sum(straight_taken) / sum(straight_offered), 4) AS straight_share,
    sum(diagonal_offered) AS diagonal_offered,
    round(1.0 * sum(diagonal_taken) / sum(diagonal_offered), 4) AS diagonal_share
FROM moves JOIN sides USING (game, colour) WHERE repeats IS NULL GROUP BY role, player;
