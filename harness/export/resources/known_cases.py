#!/usr/bin/env python3
"""A validator written by judge-harness. It knows the exported cases, by their SHA-256 digests, and no format."""

from __future__ import annotations

import hashlib
import sys
from pathlib import Path


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def finish(objection: str) -> None:
    sys.stderr.write(objection)
    sys.exit(43 if objection else 42)


def check_input(answers: dict[str, list[str]]) -> None:
    finish("" if digest(sys.stdin.buffer.read()) in answers else "this is not one of the exported inputs\n")


def check_answer(answers: dict[str, list[str]]) -> None:
    """Rejects an answer that differs from the one exported with its input. A case that was added later passes."""
    known = answers.get(digest(Path(sys.argv[1]).read_bytes()))
    changed = known is not None and digest(sys.stdin.buffer.read()) not in known
    finish("this is not the answer that was exported with this input\n" if changed else "")
