"""Similar submissions, as text, as JSON and as a page."""

import io
import json
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice

from tabulate import tabulate

from harness.analysis.similarity.results import Evidence, Pair
from harness.model.submission import Submission
from harness.reports import wording
from harness.reports.pages import render_page
from harness.support.text import count_of, printable

_MOST_ROWS = 50


def as_text(pairs: Iterable[Pair], listed: int, submissions: Sequence[Submission], least: float) -> str:
    names = {each.id: printable(wording.name_and_id(each.shown_name, each.id), one_line=True) for each in submissions}
    summary = f"{count_of(len(submissions), 'submission')} compared: {count_of(listed, 'pair')} at {least:g} or more."
    if not listed:
        return summary
    rows = [
        (f"{pair.score:.2f}", names[pair.a], names[pair.b], pair.shared_wrong_outputs or "")
        for pair in islice(pairs, _MOST_ROWS)
    ]
    headings = ["Score", "Submission", "Submission", "Rare wrong outputs shared"][: 3 + any(row[3] for row in rows)]
    table = tabulate([row[: len(headings)] for row in rows], headings, disable_numparse=True)
    more = f" The first {_MOST_ROWS} are shown; --json has all." if listed > _MOST_ROWS else ""
    return (
        f"{table}\n\n{summary}{more}\nAlike is not copied: read the two programs (--html) before you decide anything."
    )


def as_json(pairs: Iterable[Pair]) -> str:
    """Writes a pair a line, without building the whole document first, as there may be millions."""
    quoted, text = cache(json.dumps), io.StringIO()
    text.write('{"format": 1, "pairs": [')
    for place, pair in enumerate(pairs):
        outputs = f', "shared_wrong_outputs": {pair.shared_wrong_outputs}' if pair.shared_wrong_outputs else ""
        text.write(
            f'{"," if place else ""}\n{{"a": {quoted(pair.a)}, "b": {quoted(pair.b)}, "score": {pair.score}{outputs}}}'
        )
    text.write("\n]}\n")
    return text.getvalue()


def as_html(evidence: Evidence, submissions: Sequence[Submission], least: float) -> str:
    return render_page("similar.html", similar=evidence, people={each.id: each for each in submissions}, least=least)
