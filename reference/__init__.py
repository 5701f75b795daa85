"""What is true of each built-in problem."""
