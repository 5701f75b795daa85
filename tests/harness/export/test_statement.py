import pytest

from harness.export.markdown import to_html, to_latex
from harness.export.package import Package
from harness.export.statement import as_latex, as_markdown, fenced
from harness.model.problem import Statement
from harness.support.blob import Blob


@pytest.mark.parametrize(
    ("markdown", "latex"),
    [
        (r"50% of a_b \input{x} ~", r"50\% of a\_b \textbackslash{}input\{x\} \textasciitilde{}"),
        ("1 ≤ N < 10⁵", r"1 \ensuremath{\le} N \textless{} 10\textsuperscript{5}"),
        ("$a_i ≤ 2^{n}$ and `--x_y`", r"$a_i \le  2^{n}$ and \texttt{-{}-x\_y}"),
        ("## Input", r"\section*{Input}"),
        ("- [x]", "\\item \n{[}x{]}"),
        ("```\na_b %\n```", "\\begin{verbatim}\na_b %\n\\end{verbatim}"),
        ("| a | b |\n|---|--:|\n| 1 | 2 |", "\\begin{tabular}{lr}\na & b \\\\\n\\hline\n1 & 2 \\\\\n\\end{tabular}"),
    ],
)
def test_markdown_as_latex(markdown, latex):
    assert latex in to_latex(markdown)


def test_html_keeps_mathematics_and_shows_tags_as_text():
    assert to_html("$a*b<c*d$ <script>") == "<p>$a*b&lt;c*d$ &lt;script&gt;</p>\n"


def test_a_title_is_escaped_and_also_given_plain():
    latex = as_latex(Statement(Blob.of(b"Text."), "md"), "A & B", Package())
    assert latex.startswith("%% plainproblemname: A & B\n\\problemname{A \\& B}\n")


def test_a_latex_statement_keeps_its_own_title_and_is_shown_as_source_elsewhere():
    statement, package = Statement(Blob.of(b"\\problemname{Own}\nText.\n"), "tex"), Package()
    assert as_latex(statement, "Other", package) == "\\problemname{Own}\nText.\n"
    assert as_markdown(statement, package) == "```\n\\problemname{Own}\nText.\n```\n"
    assert package.notes == ["This format cannot show a .tex statement, so it holds the source text."]


def test_figures_and_other_scripts_are_noted(twice, exported):
    notes = exported(twice(files={"statement.md": "迷宫 ![map](map.png)"}), "kattis-2025")[1]
    assert "refers to figures" in notes and "beyond Latin script" in notes


def test_a_fence_is_longer_than_any_in_the_text():
    assert fenced("```\n", "input1") == "````input1\n```\n````\n"
