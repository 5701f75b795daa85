"""The built-in problems: data only, one folder a problem."""
