"""Starting a tournament, playing its rounds, and correcting it."""
