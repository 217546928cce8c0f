"""Games, referee, sandbox and rating maths: plain Python, with no Django."""
