"""Taking a program's prompts out of its output. docs/reference/courses.md states the rule.

Prompts are found in the source, as the text that is printed just before a read. A run cannot show them: C holds its
output back until it ends, and most languages read their whole input at once. The output alone cannot either, since
`Enter number 1: 7` looks like `Max 1, min: 7`. The answer plays no part in what is taken out, so a program cannot offer
several candidates and have the right one kept.
"""

from harness.judging.prompts.finding import ends_waiting
from harness.judging.prompts.opening import without_opening
from harness.judging.prompts.removing import MARKING, can_mark_prompts, readings

__all__ = ["MARKING", "can_mark_prompts", "ends_waiting", "readings", "without_opening"]
