"""House bots for Cheeky Monkey."""
