from harness.analysis.bugs import Suspect, gather
from harness.analysis.explanation import Explanation
from harness.formats.load import load_problem
from harness.grading.schedule import Grader
from harness.model.results import Condition, Counterexample
from harness.model.verdict import Verdict
from harness.support.progress import unseen
from harness.support.store import Store
from harness.work.choose import open_executor
from tests.harness.programs.helpers import program_of


def test_a_borrowed_condition_counts_the_borrowers_own_runs(write):
    write("p/1.ans", "1\n")
    rules = load_problem(str(write("p/1.in", "1\n").parent)).rules
    example = Counterexample("-1\n", "-1\n", "0\n", Verdict.WA)
    meeting = [(f"{-n}\n", f"{-n}\n") for n in (1, 2, 3)]
    condition = Condition("x < 0", "x is negative", failed=40, tried=40)
    explanations = Explanation(example, condition, meeting=meeting, probes=[True]), Explanation(example, probes=[True])
    leader, member = (Suspect(program_of({"a.py": f"print({n})"}), (), explanations[n], None) for n in (0, 1))
    with open_executor(1, False, None, can_isolate_here=False) as executor, Store() as store:
        assert gather(Grader(rules, executor, store), [leader, member], unseen) == [[leader, member]]
    assert member.explanation.fails_when == Condition("x < 0", "x is negative", failed=3, tried=3)
