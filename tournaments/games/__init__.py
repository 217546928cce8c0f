"""The games that the server has or once had, and the editions of their rules."""
