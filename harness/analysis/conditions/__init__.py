"""Finds the simplest condition on the input under which a program fails. docs/reference/hints.md gives the method."""
