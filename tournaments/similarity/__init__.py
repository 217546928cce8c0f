"""A tournament's similarity report: which bots are alike, by source and by play."""
