"""From a problem's folder to a Problem, and calling its tools."""
