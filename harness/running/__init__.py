"""Running a command under limits and reporting the facts."""
