"""The bots that serve every game: the starters and the general house bots."""
