"""What runs inside the sandbox: the house bots and the starter."""
