"""Flip Game: the fewest moves that leave a board of two-sided pieces in one colour."""
