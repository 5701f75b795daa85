import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.errors import InputError
from harness.intake.repair import repair


def source(words):
    return f'// {words}\nint main() {{ puts("{words}"); }}\n'


@pytest.mark.parametrize(
    ("words", "encoding", "note"),
    [
        ("输入迷宫", "gbk", "GBK encoding"),
        ("门", "gbk", "GBK encoding"),
        ("真誠", "gbk", "GBK encoding"),
        ("讀入迷宮成功", "big5", "Big5 encoding"),
        ("かぎを表示", "cp932", "Shift JIS encoding"),
        ("Schlüssel für die Tür", "cp1252", "Windows-1252 encoding"),
        ("Größe", "cp1252", "Windows-1252 encoding"),
        ("año", "cp1252", "Windows-1252 encoding"),
        ("합계", "cp949", "CP949 encoding"),
        ("Да", "cp1251", "Windows-1251 encoding"),
        ("поиск в ширину", "cp1251", "Windows-1251 encoding"),
        ("迷宫", "utf-8-sig", "a byte order mark"),
        ("迷宫", "utf-16", "UTF-16 encoding"),
        ("plain", "utf-16-be", "UTF-16 encoding"),
    ],
)
def test_any_encoding_gives_the_clean_file(words, encoding, note):
    text, notes = repair("a.c", "c", source(words).replace("\n", "\r\n").encode(encoding))
    assert text == source(words)
    assert notes == [f"a.c: repaired {note}", "a.c: repaired CRLF line ends"]


def test_a_few_words_decide_the_encoding_of_a_long_program():
    text = "int add(int a, int b) { return a + b; } // adds the numbers\n" * 5000 + source("求和")
    assert repair("a.c", "c", text.encode("gbk"))[0] == text


def test_a_clean_file_is_left_alone():
    assert repair("a.c", "c", source("a\xa0b\u3000迷宫").encode()) == (source("a\xa0b\u3000迷宫"), [])


def test_spaces_in_literals_survive_the_repair_of_the_code():
    text, notes = repair("a.c", "c", 'int main() {\n\xa0 \u3000puts("a\xa0b");\u200b }'.encode())
    assert text == 'int main() {\n   puts("a\xa0b"); }'
    assert notes == ["a.c: repaired non-breaking spaces"]


def test_a_page_that_replaced_every_space_is_undone_whole():
    assert repair("a.c", "c", source("no way").replace(" ", "\xa0").encode())[0] == source("no way")


@pytest.mark.parametrize(
    ("declared", "encoding"), [("gbk", "gbk"), ("utf-8", "gbk"), ("gbk", "utf-16"), ("ascii", "utf-8")]
)
def test_a_python_coding_line_stays_true(declared, encoding):
    text, notes = repair("a.py", "python", f"# -*- coding: {declared} -*-\nword = '迷宫'\n".encode(encoding))
    variables = {}
    exec(text.encode(), variables)
    assert variables["word"] == "迷宫"
    assert notes


@pytest.mark.parametrize(
    ("data", "kind"), [(b"%PDF-1.4", "PDF"), (b"{\\rtf1 int", "rich text"), (b"\0\0\0\1" * 9, "binary")]
)
def test_other_formats_are_named(data, kind):
    with pytest.raises(InputError, match=f"a.c is a {kind}"):
        repair("a.c", "c", data)


@given(st.sampled_from(["cpp", "python"]), st.binary(max_size=60).map(lambda data: b"// " + data.replace(b"\0", b"")))
def test_any_bytes_become_text_that_can_be_saved(language, data):
    assert repair("a", language, data)[0].encode().startswith(b"// ")
