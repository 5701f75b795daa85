"""Syntax trees of source files, from tree-sitter."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

GRAMMARS = ("c", "cpp", "go", "java", "javascript", "python", "rust")
"""The languages that can be parsed."""


def parse(language: str, source: bytes) -> Node:
    """Returns the root of a UTF-8 source's tree. What does not parse becomes an `ERROR` node, so this never fails."""
    return Parser(_grammar(language)).parse(source).root_node


def descendants(root: Node, skip: Callable[[Node], bool] = lambda node: False) -> Iterator[Node]:
    """Yields a node and all below it in source order, at any depth, less the subtrees that `skip` picks."""
    waiting = [root]
    while waiting:
        if not skip(node := waiting.pop()):
            yield node
            waiting += reversed(node.children)


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


@cache
def _grammar(language: str) -> Language:
    return Language(import_module(f"tree_sitter_{language}").language())
