"""Advice in the words of a Kattis package."""

from harness.formats.kattis.metadata import Metadata
from harness.model.remedies import Remedies


def remedies_for(metadata: Metadata) -> Remedies:
    flags = "`validator_flags`" if metadata.legacy else "`output_validator_args`"
    return Remedies(
        add_solution="put a solution in submissions/accepted/",
        add_wrong_solution="put a solution in submissions/wrong_answer/",
        add_validator="put a validator in input_validators/",
        add_cases="move them into data/secret/",
        state_time_limit="write it in .timelimit" if metadata.legacy else "set `limits.time_limit`",
        tool_time="limits.validation_time",
        comparison={
            "absolute_tolerance": f"`float_absolute_tolerance {{}}` in {flags}",
            "case_sensitive": f"no `case_sensitive` in {flags}",
            "space_sensitive": f"no `space_change_sensitive` in {flags}",
        },
        is_foreign=True,
    )
