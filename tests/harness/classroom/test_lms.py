import pytest

from harness.classroom.submissions import read_submissions
from harness.model.submission import Student
from tests.harness.intake.helpers import MAIN, files_of, main, zipped


def test_canvas(take_in):
    rows = take_in(
        {
            "doejane_LATE_4821_99120_My Maze.CPP": MAIN,
            "doejane_4822_99121_2021001234_maze.c": MAIN,
            "张三_77_99122_hw.zip": zipped({"hw/a.cpp": MAIN}),
            "team_1_4823_99123_a.py": "print(1)",
            "roe_4824_text.html": "<p>int main</p>",
            "LATE_anon_Xy3z9_99124_a.c": MAIN,
        }
    )
    assert {key: (row.name, row.late, row.program and row.program.entry) for key, row in rows.items()} == {
        "4821": ("doejane", True, "My Maze.CPP"),
        "4822": ("doejane", False, "2021001234_maze.c"),
        "77": ("张三", False, "a.cpp"),
        "4823": ("team_1", False, "a.py"),
        "4824": ("roe", False, None),
        "Xy3z9": ("anon Xy3z9", True, "a.c"),
    }
    assert rows["4821"].student == Student("canvas", "4821")
    assert rows["4822"].notes == ("another student has the same name; this one's id is 4822",)
    assert rows["4822"].teacher_notes == rows["4822"].notes
    assert "typed online" in rows["4824"].invalid_reason


def test_canvas_resubmissions(take_in):
    rows = take_in(
        {
            "ann_101_1000_a-1.cpp": '#include "util.h"\n' + main("new"),
            "ann_101_1001_util-2.h": "int x;",
            "bob_102_500_first.cpp": main("old"),
            "bob_LATE_102_600_second.cpp": main("new"),
            "cy_103_700_a.cpp": main("one"),
            "cy_103_701_b.cpp": main("other"),
            "di_104_800_Main-1.java": "public class Main { public static void main(String[] a) {} }",
        }
    )
    assert files_of(rows["101"]) == ["a-1.cpp", "util.h"]
    assert rows["102"].notes == ("the late attempt counted, and not the earlier first.cpp",)
    assert (files_of(rows["102"]), rows["102"].late) == (["second.cpp"], True)
    assert rows["103"].invalid_reason.startswith("a.cpp and b.cpp each have a main")
    assert rows["104"].notes == ("Main-1.java: compiled as Main.java, the name of its public class",)


@pytest.mark.parametrize("names", [("part-1.c", "part-2.c"), ("part.c", "part (1).c"), ("Part.c", "part-1.c")])
def test_canvas_zips_one_attempt_so_no_file_is_an_earlier_one(take_in, names):
    rows = take_in(
        {f"ann_101_90{n}_{name}": f"int part{n};" for n, name in enumerate(names)}
        | {f"bob_102_91{n}_{name}": main(n) for n, name in enumerate(names)}
        | {"ann_101_903_main.c": MAIN}
    )
    assert set(files_of(rows["101"])) == {"main.c", *names}
    assert "each have a main" in rows["102"].invalid_reason


@pytest.mark.parametrize("name", ["kayai\u0307pek", "ใจดีสมชาย", "शर्माअनु", "علی\u200cرضا"])
def test_names_in_any_script(take_in, name):
    rows = take_in({f"{name}_LATE_101_900_a.c": MAIN, f"{name}x_102_901_a.c": MAIN})
    assert (rows["101"].name, rows["101"].student, rows["101"].late) == (name, Student("canvas", "101"), True)


def test_blackboards_word_for_an_attempt_in_any_script(take_in):
    assert list(take_in({f"HW_{user}_प्रयास_2025-03-01-10-00-00_a.c": MAIN for user in ("ann", "bob")})) == [
        "ann",
        "bob",
    ]


@pytest.mark.parametrize("rest", ["file/a.c", "file_/a.c", "file_a.c"])
def test_moodles_default_group_has_no_id(take_in, rest):
    rows = take_in({f"Группа 1_assignsubmission_{rest}": MAIN, "Группа 1_assignsubmission_onlinetext/a.html": "hello"})
    assert [(row.name, row.student.lms, files_of(row)) for row in rows.values()] == [("Группа 1", "moodle", ["a.c"])]


@pytest.mark.parametrize(
    "names",
    [
        ["hw_2024_10_alice.c", "hw_2024_10_bob.c"],
        [f"hw_1_2024000{number}_s{number}.c" for number in range(4)],
        [f"hw_1_2024000{number}_main.c" for number in range(4)],
        [f"lab_2024_100{number}_main.c" for number in range(4)],
        ["sol_1_2_final.c", "a.c", "b.c"],
    ],
)
def test_ordinary_names_are_not_taken_for_canvas(take_in, names):
    assert set(take_in({name: main(name) for name in names})) == set(names)


def test_moodle(take_in):
    rows = take_in(
        {
            "Jane Doe_11_assignsubmission_file/src/a.cpp": MAIN,
            "Jane Doe_11_assignsubmission_onlinetext/onlinetext.html": "hello",
            "Jane Doe_12_assignsubmission_file_/b.c": MAIN,
            "Li Lei_13_assignsubmission_file_my_main.c": MAIN,
            "Li Lei_13_assignsubmission_file_util.h": "int x;",
            "Al Poe_14_assignsubmission_onlinetext_onlinetext.html": "hello",
            "Al Roe_15_assignsubmission_file/": "",
        }
    )
    assert [(key, row.name) for key, row in rows.items()] == [
        ("14", "Al Poe"), ("15", "Al Roe"), ("11", "Jane Doe"), ("12", "Jane Doe"), ("13", "Li Lei")
    ]  # fmt: skip
    assert [files_of(rows[key]) for key in ("11", "12", "13")] == [["src/a.cpp"], ["b.c"], ["my_main.c", "util.h"]]
    assert rows["13"].student == Student("moodle", "13")
    assert "typed online" in rows["14"].invalid_reason
    assert rows["15"].invalid_reason == "no file was handed in"


def test_blackboard(take_in):
    rows = take_in(
        {
            "HW_1_j_doe_attempt_2025-03-01-10-00-00.txt": "Name: Jane Doe (j_doe)\r\nAssignment: HW_1\r\n",
            "HW_1_j_doe_attempt_2025-03-01-10-00-00_old.c": main("old"),
            "HW_1_j_doe_attempt_2025-03-02-09-30-00.txt": "Name: Jane Doe (j_doe)\r\nAssignment: HW_1\r\n",
            "HW_1_j_doe_attempt_2025-03-02-09-30-00_new.c": main("new"),
            "HW_1_li_lei_poging_2025-03-01-11-00-00_a.c": MAIN,
            "HW_1_roe_attempt_2025-03-01-12-00-00.txt": "Name: Al Roe (roe)\nSubmission Field:\nint main",
        }
    )
    assert {key: row.name for key, row in rows.items()} == {"j_doe": "Jane Doe", "li_lei": "li_lei", "roe": "Al Roe"}
    assert files_of(rows["j_doe"]) == ["new.c"]
    assert rows["j_doe"].notes == ("the latest of 2 attempts counted, that of 2025-03-02 09:30:00",)
    assert rows["roe"].program is None


@pytest.mark.parametrize(
    "wrap", [lambda files: {f"a/b/{n}": c for n, c in files.items()}, lambda f: {"a.zip": zipped(f)}]
)
def test_a_wrapped_download(take_in, wrap):
    assert list(take_in(wrap({"ann_101_900_a.c": MAIN, "bob_102_901_a.c": MAIN}))) == ["101", "102"]


def test_a_download_spread_by_the_shell(write):
    paths = [write(name, MAIN) for name in ("ann_101_900_a.c", "ann_101_901_a.h", "bob_102_902_a.c")]
    assert [row.id for row in read_submissions(paths)] == ["101", "102"]
    assert [row.id for row in read_submissions(paths, single=True)] == [path.name for path in paths]


@pytest.mark.parametrize("name", ["hw_2024_11_15", "gradebook_12345_202410_Maze_2025-03-01-10-00-00"])
def test_a_class_whose_own_name_fits_canvas_is_still_a_class(write, tmp_path, name):
    members = {"ann/a.c": main(1), "bob/a.c": main(2)}
    for member, content in members.items():
        write(f"{name}/{member}", content)
    wrapped = write("class.zip", zipped({f"{name}/{member}": content for member, content in members.items()}))
    for path in (tmp_path / name, write(f"{name}.zip", zipped(members)), wrapped):
        assert [row.id for row in read_submissions([path])] == ["ann", "bob"]


def test_a_download_of_one_students_zip(take_in):
    assert list(take_in({"ann_101_900_hw.zip": zipped({"a.c": MAIN, "b.c": "int x;"})})) == ["101"]


def test_a_time_in_a_students_own_file_name_makes_no_other_student(take_in):
    screenshot = "ann_101_901_Screenshot_2025-03-01-10-00-00_ide.png"
    assert list(take_in({"ann_101_900_a.c": MAIN, screenshot: "", "bob_102_902_a.c": MAIN})) == ["101", "102"]


def test_a_blackboard_file_that_was_handed_in_again_belongs_to_its_sender(take_in):
    rows = take_in({"HW2_ann_attempt_2025-04-01-10-00-00_HW1_bob_attempt_2025-03-01-10-00-00_a.c": MAIN})
    assert list(rows) == ["ann"]


def test_junk_takes_nobodys_row(take_in):
    rows = take_in(
        {
            ". Sukarno_11_assignsubmission_file/a.c": MAIN,
            "._Al Roe_12_assignsubmission_file": "x",
            "Al Roe_12_assignsubmission_file/.DS_Store": "x",
        }
    )
    assert {key: row.invalid_reason for key, row in rows.items()} == {"11": "", "12": "no file was handed in"}
