"""Making mazes and making them smaller."""
