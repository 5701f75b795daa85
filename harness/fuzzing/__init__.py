"""Searching for an input on which a program fails, and making that input small."""
