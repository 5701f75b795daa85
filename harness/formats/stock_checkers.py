"""testlib's stock checkers, which judges supply by name, as the comparisons that accept the same outputs."""

from harness.model.problem import Comparison


def _within(tolerance: float) -> Comparison:
    return Comparison(absolute_tolerance=tolerance, relative_tolerance=tolerance)


STOCK_CHECKERS = {
    **dict.fromkeys(("wcmp", "ncmp", "icmp", "hcmp"), Comparison()),
    **dict.fromkeys(("yesno", "nyesno"), Comparison(case_sensitive=False)),
    **dict.fromkeys(("acmp", "rcmp"), Comparison(absolute_tolerance=1.5e-6)),
    **dict.fromkeys(("rcmp6", "dcmp"), _within(1e-6)),
    "rcmp4": _within(1e-4),
    "rcmp9": _within(1e-9),
    "rncmp": Comparison(absolute_tolerance=1.5e-5),
    "lcmp": Comparison(mode="line-tokens"),
    "fcmp": Comparison(mode="exact"),
}
