"""Small helpers that know nothing of judging."""
