"""Reading whole numbers from text, with errors that name the line, the value and the rule."""

from __future__ import annotations

from reference.wording import quoted

LARGEST_NUMBER = 10_000

# A look-up is quicker than `int`, and knows no signs, leading zeros, underscores or foreign digits.
NUMBERS = {str(number): number for number in range(LARGEST_NUMBER + 1)}


class Words:
    """Reads numbers however they are spread over the lines."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._words = text.split()
        self._taken = 0

    def at_end(self) -> bool:
        return self._taken == len(self._words)

    def begin(self, fields: str) -> None:
        """Announces a record, such as `x y q`, that the format puts on a line of its own."""

    def number(self, name: str, low: int, high: int, bound: str = "") -> int:
        """The next number. `bound` is the statement's name for `high`, where the input sets it."""
        try:
            word = self._words[self._taken]
        except IndexError:
            raise self.error(f"the input ends where {name} should follow") from None
        self._taken += 1
        value = NUMBERS.get(word, -1)
        if low <= value <= high:
            return value
        if not (word.isascii() and word.isdigit()) or (word[0] == "0" and value < 0):
            rule = "be a whole number in plain digits, with no sign or leading zero"
            raise self.error(f"{name} is {quoted(word)}, but must {rule}")
        shown = word if len(word) <= 20 else f"a number of {len(word):,} digits"
        raise self.error(f"{name} is {shown}, but must be from {low} to {bound + ' = ' if bound else ''}{high}")

    def line(self) -> int:
        """The line of the last number read."""
        left = self._taken
        for number, line in enumerate(self._text.split("\n"), 1):
            left -= len(line.split())
            if left <= 0:
                return number
        return 1

    def error(self, message: str) -> ValueError:
        return ValueError(f"line {self.line()}: {message}")


class Lines(Words):
    """Also wants each record on a line of its own."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())

    def begin(self, fields: str) -> None:
        if self.at_end():
            raise ValueError(f'line {self.line() + 1}: the input ends where a line "{fields}" should follow')
        number, line = next(self._lines)
        wanted = len(fields.split())
        if len(line.split()) != wanted:
            count = "1 number" if wanted == 1 else f"{wanted} numbers"
            raise ValueError(f'line {number}: found {quoted(line)}, but this line must be "{fields}" ({count})')
