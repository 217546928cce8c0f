"""Who may enter a tournament, and who has entered."""
