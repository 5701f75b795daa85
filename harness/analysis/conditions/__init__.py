"""Finds the simplest condition on the input under which a program fails. docs/hints.md gives the method."""
