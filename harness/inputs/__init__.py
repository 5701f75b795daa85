"""Streams of inputs, and the reducer that makes a failing one smaller."""
