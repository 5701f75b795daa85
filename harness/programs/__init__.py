"""From source files to something that runs."""
