"""The message and the exit status of each error that stops a command."""

import errno
from pathlib import Path

from harness.errors import InputError, JudgeError

BAD_INPUT, JUDGE_ERROR = 2, 3


def explain(error: Exception) -> tuple[int, str]:
    """Returns the exit status for an error, and its cause in words."""
    if unusable := error if isinstance(error, InputError) else _cache_trouble(error):
        return BAD_INPUT, str(unusable)
    return JUDGE_ERROR, _describe(error)


def _cache_trouble(error: Exception) -> InputError | None:
    """Names the cache as the cause, wherever in it a file could not be used."""
    from harness.support.files import cache_error, cache_root

    if isinstance(error, OSError) and error.errno in (errno.EACCES, errno.EPERM, errno.EROFS) and error.filename:
        path = Path(str(error.filename))
        return cache_error(path, error.strerror) if path.is_relative_to(cache_root()) else None
    return None


def _describe(error: Exception) -> str:
    if isinstance(error, JudgeError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        advice = "; the disk is full: free some space, or move HARNESS_CACHE or TMPDIR" if full else ""
        return f"{error.strerror}{f': {error.filename}' if error.filename else ''}{advice}"
    return f"a bug in the harness: {type(error).__name__}: {error} (HARNESS_DEBUG=1 shows where)"
