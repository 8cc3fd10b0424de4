// The page of `arena watch`.
follow(leaderboardScreen(all("#live")[0], "own row"));
