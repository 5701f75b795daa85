"""From submissions and a suite to marks."""
