"""Making cases for the built-in problems, and making them smaller."""
