"""The authors, licence and rights owner that a package names. None bears on judging, so any shape is taken."""

from typing import Any

from harness.formats.kattis.schema import PackageFile
from harness.model.problem import Credits


def read_credits(file: PackageFile) -> Credits:
    authors = file.credits.get("authors") if isinstance(file.credits, dict) else file.credits
    urls = (source.get("url") for source in _as_list(file.source) if isinstance(source, dict))
    return Credits(
        authors=tuple(filter(None, map(_person, _as_list(authors or file.author)))),
        license="" if file.license == "unknown" else str(file.license or ""),
        rights_owner=", ".join(filter(None, map(_person, _as_list(file.rights_owner)))),
        source_url=str(file.source_url or next(filter(None, urls), "")),
    )


def _person(given: Any) -> str:
    if not isinstance(given, dict):
        return str(given or "").strip()
    return f"{given.get('name') or ''}{f' <{email}>' if (email := given.get('email')) else ''}".strip()


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
