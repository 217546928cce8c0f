"""What `arena_kit.rl` offers on an author's machine: environments, and examples from records."""
