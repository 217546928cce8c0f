"""The pages on which organisers manage a space's people, and those by which people join."""
