"""A problem's authors, source, licence and rights owner, in each form that a format has a place for."""

import re
from typing import Any

from harness.export.package import Package
from harness.model.problem import Problem

_KATTIS_LICENSES = ("public domain", "cc0", "cc by", "cc by-sa", "educational", "permission")


def credit_keys(problem: Problem) -> dict[str, str | None]:
    """Returns the keys that our own format and the legacy Kattis format share."""
    credits = problem.credits
    keys = {
        "author": ", ".join(credits.authors),
        "source": problem.origin,
        "source_url": credits.source_url,
        "license": credits.license,
        "rights_owner": credits.rights_owner,
    }
    return {key: value or None for key, value in keys.items()}


def credit_line(problem: Problem) -> str:
    """Returns the credits as plain sentences on one line, or nothing if there are none."""
    titles = ("Author", "Source", "Address", "Licence", "Rights owner")
    parts = zip(titles, credit_keys(problem).values(), strict=True)
    return " ".join(f"{title}: {' '.join(value.split()).removesuffix('.')}." for title, value in parts if value)


def markdown_credits(problem: Problem) -> list[str]:
    """Returns the paragraph that ends a statement, or none."""
    line = re.sub(r"[\\`*_\[\]]", r"\\\g<0>", credit_line(problem))
    escaped = line.replace("&", "&amp;").replace("<", "&lt;").replace("$", "&#36;").replace("~", "&#126;")
    return [f"---\n\n{escaped}\n"] if line else []


def note_lost_credits(problem: Problem, package: Package) -> None:
    if line := credit_line(problem):
        package.note(f"There is no room for the credits, so add them to the statement on the judge. {line}")


def kattis_credits(problem: Problem, package: Package, *, legacy: bool) -> dict[str, Any]:
    """Returns the keys of a package's problem.yaml, within that format's rules for them."""
    keys: dict[str, Any] = credit_keys(problem)
    keys["source"] = keys["source"] or keys["source_url"]  # An address may not stand alone.
    if stated := keys["license"]:
        plain = re.sub(r"^cc-", "cc ", re.sub(r"[ -]\d\.\d.*", "", stated.lower()))
        keys["license"] = plain if plain in _KATTIS_LICENSES else None
        if keys["license"] != stated.lower():
            package.note(
                f"The format names only {', '.join(_KATTIS_LICENSES)}, so the licence {stated} "
                f"becomes {keys['license'] or 'unknown'}; state it in the statement."
            )
    if keys["license"] == "public domain" and (owner := keys.pop("rights_owner")):
        package.note(f"The format allows no rights owner in the public domain, so {owner} is left out.")
    elif keys["license"] not in (None, "public domain") and not any(
        map(keys.get, ("author", "source", "rights_owner"))
    ):
        package.note("The format demands an author, a source or a rights owner beside a licence; add one.")
    if legacy:
        return keys
    author, url = keys.pop("author"), keys.pop("source_url")
    source = {"name": keys["source"], "url": url} if url else keys["source"]
    return {"credits": author and {"authors": list(problem.credits.authors)}} | keys | {"source": source}
