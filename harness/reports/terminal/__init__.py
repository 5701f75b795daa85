"""The result for a terminal: a table, what went wrong with each submission, and a summary."""

from harness.reports.terminal.report import render

__all__ = ["render"]
