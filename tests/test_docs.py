"""Checks that what the manual refers to exists: pages, headings, files and flags."""

import re
from pathlib import Path

import click
import pytest

from harness.cli.main import harness

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCE_FOLDERS = ("harness", "reference", "generators", "cases", "benchmarks", "tests")
CODE = re.compile(r"^```.*?^```", re.S | re.M)

# Flags that belong to other programs, by the page that names them.
OTHERS_FLAGS = {
    "polygon.md": "--testset",
    "README.md": "--no-deps",
    "cluster.md": "--host --no-dashboard --nthreads --nworkers --tls-ca-file --tls-cert --tls-key",
    "languages.md": "--cfg --check --disallow-code-generation-from-strings --edition --enable-preview --release "
    "--use-strict",
}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", CODE.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """Each local link of a page, as a path and an anchor that may be empty."""
    prose = re.sub(r"`[^`]*`", "", CODE.sub("", page.read_text()))
    targets = (target.partition("#") for target in re.findall(r"\]\((?!https?:)([^)]+)\)", prose))
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in targets]


def resolves(path, anchor):
    return path.exists() and (not anchor or anchor in anchors(path))


@pytest.fixture(scope="module")
def flags():
    """Each command's flags, by its name."""
    context = click.Context(harness)
    commands = {name: harness.get_command(context, name) for name in harness.list_commands(context)} | {"": harness}
    return {
        name: {flag for option in command.get_params(context) for flag in option.opts + option.secondary_opts}
        for name, command in commands.items()
    }


def test_every_link_resolves():
    assert [(page.name, *link) for page in PAGES for link in links(page) if not resolves(*link)] == []


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    assert set(PAGES) - {path for path, _ in links(index)} == {ROOT / "README.md", index}


def test_every_page_that_the_source_names_exists():
    files = (path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*"))
    texts = (path.read_text() for path in files if path.suffix in (".py", ".yaml", ".c", ".h", ".js", ".html"))
    named = {name for text in texts for name in re.findall(r"\b(docs/[\w/-]+\.md)(?:#([\w-]+))?", text)}
    assert named and [name for name in named if not resolves(ROOT / name[0], name[1])] == []


def test_every_source_file_that_a_page_names_exists():
    folders = "|".join(path.name for path in (ROOT / "harness").iterdir() if path.is_dir())
    pattern = (
        rf"`((?:{folders}|harness|benchmarks|tests|cases/maze|cases/flip|generators/maze)/[\w/]+\.(?:py|yaml|md))`"
    )
    named = {name for page in PAGES for name in re.findall(pattern, page.read_text())}
    assert named and [n for n in named if not (ROOT / n).exists() and not (ROOT / "harness" / n).exists()] == []


def test_every_flag_exists(flags):
    benchmarks = "".join(path.read_text() for path in (ROOT / "benchmarks").glob("*.py"))
    ours = set(re.findall(r'add_argument\(\s*"(--[a-z-]+)"', benchmarks)).union(*flags.values())
    named = {(page.name, flag) for page in PAGES for flag in re.findall(r"(?<![\w#-])--[a-z][a-z-]*", page.read_text())}
    assert [(page, flag) for page, flag in named if flag not in {*ours, *OTHERS_FLAGS.get(page, "").split()}] == []


def test_every_command_line_uses_its_own_commands_flags(flags):
    text = "\n".join(page.read_text() for page in PAGES).replace("\\\n", "")
    lines = re.findall(r"(?:^ *|\$ |`|\| )harness ([a-z]+)([^`#|\n]*)", text, re.M)
    used = {(name, flag) for name, rest in lines for flag in re.findall(r" (--[a-z-]+|-[a-z]\b)", rest)}
    assert used and sorted((name, flag) for name, flag in used if flag not in flags.get(name, ())) == []
