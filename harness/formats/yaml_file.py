"""A user's YAML file, read safely, with errors that give the file, the line, the value and the rule."""

import copy
import re
import typing
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from harness.errors import InputError
from harness.support.files import MIB, read_limited
from harness.support.text import did_you_mean, excerpt, unwrap

MAX_BYTES = MIB
MAX_DEPTH = 32
MAX_VALUES = 100_000
MAX_CHARACTERS = 4_000_000
MAX_DIGITS = 100

Location = Sequence[str | int]
Model = TypeVar("Model", bound=BaseModel)

_TAG = "tag:yaml.org,2002:"
# YAML 1.1 would turn the answer `NO` into false, `010` into 8 and `2025-01-01` into a date.
_NARROWED = {_TAG + "bool": "true|True|TRUE|false|False|FALSE", _TAG + "int": "[-+]?(0|[1-9][0-9_]{0,99})"}


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    yaml_implicit_resolvers: typing.ClassVar = {
        first: [
            (tag, re.compile(f"(?:{_NARROWED[tag]})$") if tag in _NARROWED else pattern)
            for tag, pattern in resolvers
            if tag not in (_TAG + "timestamp", _TAG + "value")
        ]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


@dataclass(frozen=True)
class YamlFile:
    """A parsed YAML file, which knows the line of each value."""

    path: Path
    data: Any
    root: yaml.Node | None
    text: str = ""
    warn: Callable[[str], None] | None = None
    """Takes the warnings about another judge's file. Without it, whatever is untidy is an error."""

    def start_of(self, location: Location) -> tuple[int, int]:
        """Returns the line and column (from 1) at which the lines of a text value start."""
        node = self.root
        for step in location:
            node = found[1] if (found := _child(node, step)) else node
        if not isinstance(node, yaml.ScalarNode):
            return 1, 1
        line = node.start_mark.line + 1
        if node.style not in ("|", ">"):
            return line, node.start_mark.column + 1 + bool(node.style)
        pairs = zip(self.text.splitlines()[line:], node.value.splitlines(), strict=False)
        margins = (len(saved) - len(saved.lstrip()) - len(kept) + len(kept.lstrip()) for saved, kept in pairs if kept)
        return line + 1, next(margins, 0) + 1

    def error(self, location: Location, message: str) -> InputError:
        """Returns an error that names the file and a value's line. `location` is the keys that lead to the value."""
        line, name, node = 1, "", self.root
        for step in location:
            if found := _child(node, step):
                line, node = found[0].start_mark.line + 1, found[1]
                name += f"[{step}]" if isinstance(step, int) else f".{step}"
        return InputError(f"{self.path}, line {line}: {name.lstrip('.') + ': ' if name else ''}{message}")

    def parse(self, model: type[Model]) -> Model:
        try:
            return model.model_validate({} if self.data is None else self.data)
        except ValidationError as invalid:
            # A misspelt key is the cause of the missing one; of a union's errors, the deepest fits best.
            worst = max(invalid.errors(), key=lambda error: (error["type"] == "extra_forbidden", len(error["loc"])))
            raise self.error(worst["loc"], rule_broken(model, worst)) from invalid

    def parse_leniently(self, model: type[Model]) -> Model:
        """Parses as `parse` does, but drops each unknown key with a warning, and each key that has no value."""
        data = copy.deepcopy(self.data)
        try:
            return model.model_validate({} if data is None else data)
        except ValidationError as invalid:
            for error in invalid.errors():
                is_unknown = error["type"] in ("extra_forbidden", "invalid_key")
                if self.warn and is_unknown:
                    self.ignore(error["loc"], _unknown_key(model, error["loc"]))
                if self.warn and (is_unknown or error["input"] is None):
                    _drop(data, error["loc"])
        return replace(self, data=data).parse(model)

    def ignore(self, location: Location, reason: str) -> None:
        """Warns that a value is not used."""
        self.remark(location, f"ignored: {reason}")

    def remark(self, location: Location, message: str) -> None:
        """Warns of a value, naming its line."""
        if self.warn is None:
            raise self.error(location, message)
        self.warn(str(self.error(location, message)))


def read_yaml(path: Path, warn: Callable[[str], None] | None = None) -> YamlFile:
    return parse_yaml(path, read_limited(path, MAX_BYTES), warn)


def parse_yaml(path: Path, content: bytes, warn: Callable[[str], None] | None = None) -> YamlFile:
    data = unwrap(content).data
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        fault = f"{path}, line {line}: byte {data[error.start]:#x} is not UTF-8; save it as UTF-8"
        if warn is None:
            raise InputError(fault) from error
        warn(fault)
        text = data.decode(errors="replace")
    # Indentation pasted from a web page.
    text = re.sub(r"(?m)^[ \xa0-]+|(?<=:)\xa0+", lambda found: found[0].replace("\xa0", " "), text)
    try:
        _require_modest_size(text)
        loader = _Loader(text)
        root = loader.get_single_node()
        for key, earlier in dict.fromkeys(_repeated_keys(root)):
            repeat = f"the key {key.value} was already given on line {earlier}"
            if warn is None:
                raise _refusal(repeat, key.start_mark)
            warn(f"{path}, line {key.start_mark.line + 1}: {repeat}; the last one counts")
        return YamlFile(path, loader.construct_document(root) if root else None, root, text, warn)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(path, text, error) from error
    except (yaml.YAMLError, ValueError, KeyError, AttributeError, OverflowError) as error:
        raise InputError(f"{path}: not valid YAML: {str(error).splitlines()[0]}") from error


def _syntax_error(path: Path, text: str, error: yaml.MarkedYAMLError) -> InputError:
    number = error.problem_mark.line if error.problem_mark else 0
    line = [*text.split("\n"), ""][number]
    opened = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
    rule = "YAML is indented with spaces, not tabs" if re.match(r" *\t", line) else f"{error.problem}{opened}"
    return InputError(f"{path}, line {number + 1}: {excerpt(line.strip(), 60)!r}: {rule}")


def _require_modest_size(text: str) -> None:
    """Counts values and characters as aliases would expand them, before anything recursive sees the document."""
    values = characters = 0
    open_collections: list[tuple[str | None, int, int]] = []
    sizes: dict[str | None, tuple[int, int]] = {}
    for event in yaml.parse(text, _Loader):
        size = (1, 0)
        if isinstance(event, yaml.ScalarEvent):
            size = sizes[event.anchor] = (1, len(event.value))
            if event.tag in (_TAG + "int", _TAG + "float") and len(event.value) > MAX_DIGITS:
                raise _refusal(f"a number longer than the limit of {MAX_DIGITS} digits", event.start_mark)
        elif isinstance(event, yaml.AliasEvent):
            size = sizes.get(event.anchor, size)
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values, characters))
            sizes[event.anchor] = (MAX_VALUES, 0)  # An alias inside its own anchor never ends.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, characters_before = open_collections.pop()
            sizes[anchor] = (values - values_before, characters - characters_before)
        values, characters = values + size[0], characters + size[1]
        if len(open_collections) > MAX_DEPTH:
            raise _refusal(f"nested deeper than the limit of {MAX_DEPTH}", event.start_mark)
        if values > MAX_VALUES:
            raise _refusal(f"more than the limit of {MAX_VALUES:,} values, counting aliases", event.start_mark)
        if characters > MAX_CHARACTERS:
            raise _refusal(f"more than the limit of {MAX_CHARACTERS:,} characters, counting aliases", event.start_mark)


def _repeated_keys(node: yaml.Node | None) -> Iterator[tuple[yaml.Node, int]]:
    """Yields each key that its mapping already has, with the line of the earlier one."""
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _repeated_keys(item)
    elif isinstance(node, yaml.MappingNode):
        lines: dict[str, int] = {}
        for key, value in node.value:
            if str(key.value) in lines:
                yield key, lines[str(key.value)]
            lines[str(key.value)] = key.start_mark.line + 1
            yield from _repeated_keys(value)


def _refusal(rule: str, mark: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=rule, problem_mark=mark)


def _child(node: yaml.Node | None, step: str | int) -> tuple[yaml.Node, yaml.Node] | None:
    """The node that marks the step's line, and the node that the step leads to."""
    if isinstance(node, yaml.MappingNode):
        return next(((key, value) for key, value in reversed(node.value) if key.value == str(step)), None)
    if isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
        return node.value[step], node.value[step]
    return None


def rule_broken(model: type[BaseModel], error: Any) -> str:
    """Returns one of pydantic's errors in plain words."""
    if error["type"] == "missing":
        return f"the key {error['loc'][-1]} is required"
    if error["type"] == "extra_forbidden":
        return _unknown_key(model, error["loc"])
    rule = error["msg"].removeprefix("Value error, ")
    rule = "should be a mapping of keys to values" if error["type"] == "model_type" else rule
    return f"{excerpt(repr(error['input']), 60)} {re.sub('^(Input|String|List|Value) ', '', rule)}"


def _unknown_key(model: type[BaseModel], location: Location) -> str:
    *above, key = location
    known = _keys_at(model, above)
    for section in known:
        if key in _keys_at(model, (*above, section)):
            return f"unknown key; it belongs under {section}"
    return f"unknown key; {did_you_mean(str(key), known)}"


def _drop(data: Any, location: Location) -> None:
    """Removes the deepest key along an error's location, which may go on with the names of types."""
    holder, key = None, None
    for step in location:
        if not isinstance(data, dict):
            break
        if (found := next((each for each in data if str(each) == str(step)), data)) is not data:
            holder, key, data = data, found, data[found]
    if holder is not None and (data is None or str(key) == str(location[-1])):
        del holder[key]


def _keys_at(model: type[BaseModel], location: Location) -> list[str]:
    for step in location:
        if field := model.model_fields.get(str(step)):
            model = _model_within(field.annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_within(annotation: Any) -> type[BaseModel] | None:
    if typing.get_origin(annotation) is None and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_within, typing.get_args(annotation))), None)
