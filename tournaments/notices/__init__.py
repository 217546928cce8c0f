"""What an organiser writes on a space's home page, and what each member is told."""
