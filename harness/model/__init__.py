"""Plain values: problems, suites, submissions, verdicts and results."""
