"""Fills in the gradebook or grading worksheet that a teacher downloaded, ready for upload."""

from harness.classroom.gradebook.filling import Filled, Gradebook

__all__ = ["Filled", "Gradebook"]
