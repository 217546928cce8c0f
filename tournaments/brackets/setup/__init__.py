"""Creating and changing a tournament."""
