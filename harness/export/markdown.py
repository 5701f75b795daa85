"""Markdown to HTML and to the LaTeX of Kattis statements. `$...$` is mathematics; raw HTML is text."""

import html
import re
from typing import Any

from mistletoe.block_token import Document
from mistletoe.html_renderer import HtmlRenderer
from mistletoe.latex_renderer import LaTeXRenderer
from mistletoe.latex_token import Math

# LaTeX drops a character that its font lacks without an error, which would change a bound.
_SYMBOLS = {
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "≈": r"\approx",
    "×": r"\times",
    "·": r"\cdot",
    "⋅": r"\cdot",
    "−": "-",
    "±": r"\pm",
    "→": r"\to",
    "←": r"\leftarrow",
    "∞": r"\infty",
    "∈": r"\in",
    "⊕": r"\oplus",
    "∑": r"\sum",
    "π": r"\pi",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "⌈": r"\lceil",
    "⌉": r"\rceil",
}
_ESCAPES = str.maketrans(
    {
        **{character: "\\" + character for character in "#$%&_{}"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "]": "{]}",
        **{character: f"\\ensuremath{{{command}}}" for character, command in _SYMBOLS.items()},
        **{raised: f"\\textsuperscript{{{digit}}}" for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    }
)
_IN_MATHEMATICS = str.maketrans({character: f"{command} " for character, command in _SYMBOLS.items()})


def to_html(markdown: str) -> str:
    with _Html(Math, process_html_tokens=False) as renderer:  # type: ignore[no-untyped-call]
        return str(renderer.render(Document(markdown)))


def to_latex(markdown: str) -> str:
    with _Latex() as renderer:  # type: ignore[no-untyped-call]
        return str(renderer.render(Document(markdown)))


def escape_latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(_ESCAPES))


class _Html(HtmlRenderer):
    def render_math(self, token: Any) -> str:
        return html.escape(token.content)


class _Latex(LaTeXRenderer):
    """A body without a preamble, so it keeps to what the judges' own templates load."""

    def _inner(self, token: Any) -> str:
        return self._joined(token.children)

    def _joined(self, tokens: Any) -> str:
        return "".join(map(self.render, tokens))

    def render_document(self, token: Any) -> str:
        return self._inner(token)

    def render_raw_text(self, token: Any, escape: bool = True) -> str:
        return escape_latex(token.content)

    def render_math(self, token: Any) -> str:
        return str(token.content).translate(_IN_MATHEMATICS)

    def render_inline_code(self, token: Any) -> str:
        return f"\\texttt{{{self._inner(token)}}}"

    def render_block_code(self, token: Any) -> str:
        code = token.content.replace("\\end{verbatim}", "\\end {verbatim}")
        return f"\n\\begin{{verbatim}}\n{code}\\end{{verbatim}}\n"

    def render_heading(self, token: Any) -> str:
        return f"\n\\{'section' if token.level <= 2 else 'subsection'}*{{{self._inner(token)}}}\n"

    def render_quote(self, token: Any) -> str:
        return f"\n\\begin{{quote}}{self._inner(token)}\\end{{quote}}\n"

    def render_image(self, token: Any) -> str:
        return f"(Figure: {self._inner(token)})"

    def render_table(self, token: Any) -> str:
        columns = "".join({None: "l", 0: "c", 1: "r"}[alignment] for alignment in token.column_align)
        header = f"{self._joined([token.header])}\\hline\n" if hasattr(token, "header") else ""
        return f"\n\\begin{{tabular}}{{{columns}}}\n{header}{self._inner(token)}\\end{{tabular}}\n"
