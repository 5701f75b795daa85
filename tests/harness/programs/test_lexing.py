import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.programs.lexing import code_only, preprocessed, rewrite
from harness.programs.references import outline

LANGUAGES = ["c", "cpp", "java", "python", "rust", "go", "javascript"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("cpp", 'a /* x " */ b "x \\" // x" c // x \\\n x\n'),
        ("cpp", 'a \'"\' b R"z(x ")" x)z" c'),
        ("java", 'a """\n x " x""" b \'\\\'\' c'),
        ("python", "a '''x\n' x''' b \"#\" # x '\nc"),
        ("rust", 'a r#"x " x"# b \'"\' "x\nx" c'),
        ("go", "a `x\n\\` b 'x' c"),
        ("javascript", "a `x\n\\`x` b 'x' /* x */ c"),
    ],
)
def test_comments_and_literals_are_blanked(language, text):
    assert code_only(language, text).split() == ["a", "b", "c"]


@pytest.mark.parametrize(("language", "text"), [("cpp", "n = 1'000; f(m);"), ("rust", "fn f<'a>(x: &'a str) {}")])
def test_an_apostrophe_is_not_always_a_quote(language, text):
    assert code_only(language, text) == text


@given(st.sampled_from(LANGUAGES), st.text("ab \n\"'`\\/*#R()r=", max_size=40))
def test_nothing_is_lost_or_moved(language, text):
    assert rewrite(language, text) == text
    assert [len(line) for line in code_only(language, text).split("\n")] == [len(line) for line in text.split("\n")]


def test_java_outline():
    found = outline(
        """package a.b; // public class Comment {
        @Uses(Other.class) class Helper { void run() { Object o = new Object() { void main(String[] a) {} }; } }
        public final class Maze<T> { void main() {}
        interface In { static public void main(final String args[]) {} } }"""
    )
    assert (found.package, found.types, found.public_type) == ("a.b", ("Helper", "Maze"), "Maze")
    assert found.main_classes == ("Maze$In",)


@pytest.mark.parametrize(
    ("lines", "seen"),
    [
        ("#ifndef ONLINE_JUDGE|x|#endif", False),
        ("#ifdef ONLINE_JUDGE|#else|x|#endif", False),
        ("#if !defined(ONLINE_JUDGE)|#else|x|#endif", True),
        ("#ifdef LOCAL|x|#endif", False),
        ("#define LOCAL|#ifdef LOCAL|x|#endif", True),
        ("#if A > 1|#else|x|#endif", False),
        ("#if 0|#if 1|#endif|#endif|x", True),
    ],
)
def test_what_the_judges_compiler_sees(lines, seen):
    assert ("x" in preprocessed(lines.replace("|", "\n")).split()) == seen
