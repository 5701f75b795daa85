"""Shrinks a described input by changing its values, so that every candidate is legal."""

from collections.abc import Callable

from harness.inputs.description import Description
from harness.inputs.shrinking.items import remove_items
from harness.inputs.shrinking.numbers import simplify_numbers
from harness.inputs.shrinking.smallest import Effort, Smallest
from harness.inputs.shrinking.texts import cut_texts, simplify_letters

__all__ = ["shrink"]


def shrink(
    description: Description, text: str, fails: Callable[[str], bool], watch: Callable[[], None] = lambda: None
) -> str:
    """Returns the smallest input reached that `fails`. Raises the description's `InputError` if `text` is illegal.

    `fails` sees only legal inputs, each once and each smaller than the last that failed. `watch` is called before
    each candidate is made, and may raise to stop the work.
    """
    smallest = Smallest(description, text, fails, watch)
    for effort in Effort:
        while True:
            smallest.start_round(effort)
            remove_items(smallest)
            cut_texts(smallest)
            if smallest.has_gained and not smallest.is_small:
                continue  # Everything else is cheaper once nothing more can be removed.
            simplify_numbers(smallest)
            simplify_letters(smallest)
            if not smallest.has_gained:
                break
    return smallest.text
