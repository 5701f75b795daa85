"""What can go wrong with a description, and with an input."""

from __future__ import annotations


class DescriptionError(ValueError):
    """A mistake in a description, or a description that nothing can satisfy."""

    def __init__(self, message: str, line: int = 0, column: int = 0) -> None:
        super().__init__(message, line, column)
        self.message, self.line, self.column = message, line, column

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.message}" if self.line else self.message


class InputError(ValueError):
    """An input that its description does not allow. `line` is the input's line, from 1."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message, line)
        self.message, self.line = message, line

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}"


class Undefined(ArithmeticError):
    """An expression has no value: it divides by zero, has an index out of range, or is far too large."""


class NoValues(Undefined):
    """An expression takes `min` or `max` of nothing. A condition that does so holds."""
