"""The reader of DMOJ problems: a folder with an init.yml."""
