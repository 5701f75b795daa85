"""Grading a class: the downloads and gradebooks of learning management systems."""
