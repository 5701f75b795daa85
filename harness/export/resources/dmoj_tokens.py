"""A DMOJ checker written by judge-harness. Unlike `standard`, it does not mind where lines break."""


def check(process_output: bytes, judge_output: bytes, **_: object) -> bool:
    return process_output.split() == judge_output.split()
