"""House bots for Hungry Monkey."""
