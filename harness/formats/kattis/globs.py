"""The globs of submissions.yaml, as regular expressions."""

import re

MAX_WILDCARDS = 6
_PIECE = re.compile(r"\*+|[{},]|[^*{},]+")


def pattern_of(glob: str) -> str:
    """Matches a path that the glob names, or that lies below one. Raises ValueError for a glob that is not legal."""
    if "**" in glob or "[" in glob:
        raise ValueError("a glob may use * and {a,b}, but not ** or [...]")
    # Each further wildcard multiplies the time that a failing match can take.
    if any(part.count("*") > MAX_WILDCARDS for part in glob.split("/")) or glob.count("{") > MAX_WILDCARDS:
        raise ValueError(f"a glob may hold at most {MAX_WILDCARDS} of * and of {{a,b}}")
    pieces, depth = [], 0
    for piece in _PIECE.findall(glob.rstrip("/")):
        depth += {"{": 1, "}": -1}.get(piece, 0)
        if depth < 0:
            break
        special = {"*": "[^/]*", "{": "(?:", "}": ")", ",": "|" if depth else ","}
        pieces.append(special.get(piece) or re.escape(piece))
    if depth:
        raise ValueError("the braces of this glob do not pair up")
    return "".join(pieces) + "(?:/|$)"
