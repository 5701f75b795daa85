from harness.fuzzing.results import save
from harness.model.results import Counterexample
from harness.model.verdict import Verdict

FINDING = Counterexample("1 2\n", "3\n", "4\n", Verdict.WA)


def test_the_same_finding_is_kept_once(tmp_path):
    path = save(FINDING, tmp_path / "new")
    assert save(FINDING, tmp_path / "new") == path
    assert {file.suffix: file.read_text() for file in path.parent.iterdir()} == {".in": "1 2\n", ".ans": "3\n"}


def test_a_file_of_the_same_name_is_left_alone(tmp_path):
    edited = save(FINDING, tmp_path).with_suffix(".ans")
    edited.write_text("mine\n")
    second = save(FINDING, tmp_path)
    assert edited.read_text() == "mine\n"
    assert second.with_suffix(".ans").read_text() == "3\n"
