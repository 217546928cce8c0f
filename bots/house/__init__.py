"""The house bots that play any game. Each is one file, as an author might send it."""
