"""Making and changing teams: by an organiser, from a class list, or by the members."""
