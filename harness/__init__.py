"""Generate judge test data, grade submissions and fuzz solvers."""
