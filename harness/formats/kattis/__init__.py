"""Reading a Kattis problem package."""
