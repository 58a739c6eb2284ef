mod whole_games;
