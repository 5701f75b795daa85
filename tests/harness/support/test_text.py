import pytest

from harness.support.text import did_you_mean, excerpt, natural_order, printable, tidy_case

CLEAN = "1 2 3\n4 5\n"


@pytest.mark.parametrize(
    ("saved", "change"),
    [
        (b"1 2 3\r\n4 5\r\n", "CRLF line ends"),
        (b"1 2 3\r\r\n4 5\r\r\n", "CRLF line ends"),
        (b"1 2 3\r4 5\r", "CR line ends"),
        (CLEAN.encode("utf-8-sig"), "a byte order mark"),
        (CLEAN.encode("utf-16"), "UTF-16 encoding"),
        (CLEAN.encode("utf-16-le"), "UTF-16 encoding"),
        (CLEAN.encode("utf-16-be"), "UTF-16 encoding"),
        (CLEAN.encode("utf-32"), "UTF-32 encoding"),
        (b"1\t2\t3\n4\t5\n", "tabs"),
        (b"1 2 3 \n4 5 \n", "trailing blanks"),
        (b" 1 2 3\n 4 5\n", "leading blanks"),
        (b"1  2   3\n4 5\n", "repeated blanks"),
        ("1\xa02\u30003\n4 5\n".encode(), "non-breaking or wide spaces"),
        (b"\n1 2 3\n\n4 5\n\n\n", "blank lines"),
        (b"1 2 3\n4 5\n\x1a", "an end-of-file mark"),
        (b"1 2 3\n4 5\n\x1a\x1a\n", "an end-of-file mark"),
        (b"1 2 3\n4 5", "no final newline"),
    ],
)
def test_a_saved_file_reads_as_the_clean_one(saved, change):
    tidied = tidy_case(saved)
    assert (tidied.data.decode(), tidied.changes) == (CLEAN, (change,))


def test_a_clean_file_is_left_alone():
    assert tidy_case(CLEAN.encode()).changes == ()


@pytest.mark.parametrize("saved", [b"5\x1a", b"5\r\n\x1a", "5\r\n\x1a".encode("utf-16"), "5".encode("utf-16-le")])
def test_the_shortest_case_reads_too(saved):
    assert tidy_case(saved).data == b"5\n"


@pytest.mark.parametrize("data", [b"Gr\xf6\xdfe\n", b"a\x1ab\n", b"a\x1a\n", b"\x1a\n", b"\x90}\x9a\0\0\xc8\0\n"])
def test_other_bytes_are_data(data):
    assert tidy_case(data).data == data


def test_spacing_is_kept_where_it_may_be_data():
    assert tidy_case(b" a\t\r\n\r\nb ", keep_spacing=True).data == b" a\t\n\nb \n"


def test_control_characters_are_spelt_out():
    assert printable("a\x1b[2J\u202e\r张\n") == "a\\x1b[2J\\u202e\\r张\n"


def test_an_excerpt_is_short_and_valid_text():
    assert excerpt(b"\xffabcdef", 3) == "\ufffdab..."
    assert excerpt("a\udcff") == "a?"


def test_numbers_sort_by_value():
    assert sorted(["a10", "10", "a2", "2", "a"], key=natural_order) == ["2", "10", "a", "a2", "a10"]


def test_a_near_name_is_suggested():
    assert did_you_mean("maez", ["flip", "maze"]) == "did you mean maze?"
    assert did_you_mean("x", ["flip", "maze"]) == "choose from flip, maze"
