"""The errors that library code raises. The command line turns each into one message and an exit status."""


class HarnessError(Exception):
    """Base of every error that the harness raises on purpose."""


class InputError(HarnessError):
    """The user's arguments or files cannot be used (exit status 2)."""


class JudgeError(HarnessError):
    """The problem, its tools or this machine is at fault, never a submission (exit status 3)."""
