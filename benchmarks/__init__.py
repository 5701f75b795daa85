"""Measurements of speed and memory, each a ratio taken within one run."""
