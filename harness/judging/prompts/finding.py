"""Finding a program's prompts in its source: the text that it prints just before it reads."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, lru_cache
from itertools import takewhile

from harness.judging.prompts.statements import Statement, parse, split
from harness.judging.prompts.texts import COUNTER, VALUE, Texts
from harness.programs.languages import language_of
from harness.programs.program import Program

MOST_STATEMENTS = 2000
"""A program of more is not searched at all."""
MOST_SOURCE_BYTES = 64 << 10
"""Of a larger program, only the files that fit are searched, the entry first."""
_LONGEST_STATEMENT = 4000
_FURTHEST = 40
"""How many statements before a read are looked at."""

_STDIN = r"stdin|System\.in|System\.`in`|System\.console|os\.Stdin"
_READS = (
    r"(?<![\w.])(?:input|raw_input|prompt|readln\w*|readLine|ReadLn)\s*\(|\.question\w*\(|\bIO\.readln\("
    r"|\b(?:w?scanf(?:_s)?|getchar|_?getche?|gets(?:_s)?|get_(?:int|long|float|double|char|string))\s*\("
    r"|\bw?cin\s*(?:>>|\.(?:get|ignore))|\b(?:f?get\w+|fscanf)\s*\(.*\b(?:stdin|w?cin)\b|\bConsole\.Read|\bfmt\.Scan"
    r"|\bsystem\s*\(|\breadFileSync\(0|\bin sys\.stdin\b"
)
_TAKES_PROMPT = re.compile(
    r"(?:(?<![\w.])(?:input|raw_input|prompt|get_[a-z]+)|\.(?:question\w*|readLine|readln))\s*\("
)
_PAUSE = re.compile(
    r"(?:_ ?= ?|\(void\) ?|while ?\(+(?:\w+ ?= ?)?)?(?:(?:\w+(?:\(\))?(?:\.|::))*"
    r"(?:input|getchar|_?getche?|get|ignore|nextLine|read|[rR]ead[lL]ine|readln|ReadKey|Read|system)\s*\(|fmt\.Scanln\(\))"
)
_FUNCTION = re.compile(
    r"(?!(?:if|else|for|foreach|while|switch|catch|try|with|elif|match|return)\b)"
    r"[^(=]*?(\w+) ?(?:= ?(?:async )?(?:function ?)?)?\("
)
_BRANCH = re.compile(r"(?:if|elif|else|switch|case|default|match|when|except|catch)\b(?! __name__)")
_LOOP = re.compile(r"(?:for|foreach|while|do|loop|repeat)\b")
_PASSED_THROUGH = re.compile(r"(?:try|with)\b|$")
_JUMP = re.compile(r"(?:break|continue|return|raise|throw|goto|case|default)\b|(?:\w+\.)?(?:exit|quit)\(")
_ASSIGNMENT = re.compile(r"(?:[^=(]*?[ *&])??(\w+)(?: ?\[\w*\])*(?: ?:[^=]+)? ?:?=(?!=) ?(.*)")
_RESULT_THEN_PROMPT = re.compile(rf"(?s)(.*{VALUE}[^{VALUE}]*?[.!] +|{VALUE} *(?=[A-Z]))(\S[^{VALUE}]*)")
_NAMES_KEY = re.compile(r"(?i)enter|return|key|intro|entrée|invio|tecla|touche|tast|клавиш|键|鍵|キー|키|\.\.\.|…")
_NEXT_POSITION = re.compile(r"(?:str)?\(?(?:len\(\w+\)|\w+\.(?:size\(\)|[lL]ength|Count)) ?\+ ?1\)?")
_STEP = re.compile(r"\b(\w+) ?(?:\+\+|--|[-+]= ?1\b|= ?\1 ?[-+] ?1\b)|(?:\+\+|--)(\w+)")
_SPRINTF = re.compile(r'sn?printf(?:_s)? ?\((\w+),[^"]*((?:"\d+" ?)+),?(.*)')
_FAREWELL = re.compile(
    r"(?i)\b(?:(?:good ?)?bye|thanks|thank you|see you|have a (?:nice|good|great)|exiting|end of (?:the )?program"
    r"|program (?:has )?(?:ended|finished|complete)|adi[oó]s|gracias|hasta luego|au revoir|merci|tsch(?:ü|ue)ss|danke"
    r"|auf wiedersehen|arrivederci|grazie|obrigad[oa]|tchau|до свидания|спасибо)\b"
    r"|再见|谢谢|さようなら|ありがとう|감사합니다"
)
_ASKS = re.compile(
    r"[:?>：？؟»→=][\s>\])]{0,20}(?:\x1b\[[0-9;]*m\s*)*\Z|\? ?[(\[][^\n]{0,80}[)\]]\s*\Z"
    r"|\A\W*(?i:please|enter|press|choose|select|ingres[ae]|introdu[cz]|digite|entrez|saisi|geben|gib|inserisci|podaj"
    r"|введите)|请输入|請輸入|入力して|입력하"
)


class Certainty(IntEnum):
    """How sure it is that a text is a prompt. A reading of the output leaves out all texts up to some certainty."""

    ASKS = 1
    """It is a reading call's argument, or it is worded as a question."""
    PRECEDES = 2
    """It is a fixed text that is printed just before a read, whatever the input was."""
    INTRODUCES = 3
    """It is a fixed text before a prompt, such as a greeting or a menu, or before a pause. Or it says goodbye."""
    DOUBTFUL = 4
    """Like these, but it depends on the input, as `Invalid age` does. In a model's output it is part of the answer."""
    UNPLACED = 5
    """It is a fixed text worded as a question, but no read was seen to follow it."""
    ANSWER = 6


@dataclass(frozen=True, slots=True)
class Line:
    """The template of a line, or of the start of one, that a program prints."""

    template: str
    """It ends in a newline if the program ends the line there."""
    certainty: Certainty
    blank_lines_before: int = 0
    is_argument: bool = False
    """It is given to a reading call."""


@lru_cache(maxsize=256)
def lines_printed_by(program: Program) -> tuple[Line, ...]:
    lines = tuple(dict.fromkeys(_Source(program).lines()))
    # After the prompt `Number 1`, a loop's end may print `Number 2` and so on.
    firsts = {re.sub(r"\d+", COUNTER, line.template) for line in lines if line.certainty <= Certainty.PRECEDES}
    later = (line for line in lines if COUNTER in line.template and line.certainty > Certainty.PRECEDES)
    return (*lines, *(replace(line, certainty=Certainty.PRECEDES) for line in later if line.template in firsts))


@lru_cache(maxsize=256)
def ends_waiting(program: Program) -> bool:
    """Whether the program's last reads wait for Enter in a loop, which would never end at the end of the input."""
    source = _Source(program)
    reads = [each.text for each in reversed(source.statements) if source.is_read(each)]
    return any(text.startswith("while") and not re.search("EOF|-1", text) for text in takewhile(_PAUSE.match, reads))


class _Source:
    """One program's statements, with which of them read and what the others print."""

    def __init__(self, program: Program) -> None:
        root, room = Statement(""), MOST_SOURCE_BYTES
        strings: list[str] = []
        for name, blob in sorted(program.files, key=lambda file: file[0] != program.entry):
            if program.language != "executable" and language_of(name) and (room := room - blob.size) >= 0:
                parse(program.language, blob.text(), root.add("file"), strings)
        self.statements = list(root.walk())
        if len(self.statements) > MOST_STATEMENTS:
            self.statements = []
        for each in self.statements:
            each.text = each.text[:_LONGEST_STATEMENT]
        self._texts = Texts(program.language, strings)
        self._functions = {
            named[1]: each
            for each in self.statements
            if each.body and (named := _FUNCTION.match(each.text))
            if not re.search(r"\.\w+ ?\(", named[0]) or each.text.startswith("func")
        }
        self._headers = set(self._functions.values())
        self._assignments = _assignments_in(self.statements)
        self._reads = self._reading_pattern()
        if (own := self._functions.get("prompt")) and not any(map(self.is_read, own.walk())):
            # JavaScript's `prompt` reads, but this one only prints.
            self._functions["_prompt"] = self._functions.pop("prompt")
            for each in self.statements:
                each.text = re.sub(r"\bprompt(?= ?\()", "_prompt", each.text)
        self._callers: dict[str, list[Statement]] = {}
        for each in self.statements:
            for name in set(re.findall(r"\b(\w+) ?\(", each.text)):
                self._callers.setdefault(name, []).append(each)
        self._names = {header: name for name, header in self._functions.items()}
        # Each is asked about the same statements again and again.
        for method in (
            "is_read",
            "_printed",
            "_is_quiet",
            "_arguments_for",
            "_stepped_by",
            "_jumps",
            "_prompts_itself",
        ):
            setattr(self, method, cache(getattr(self, method)))
        self._resolving: list[tuple[str, Statement]] = []
        self._resolved: dict[tuple[str, Statement], list[str]] = {}

    def lines(self) -> Iterator[Line]:
        reading, printing = self._functions_that(self.is_read), self._functions_that(self._is_print)
        self._reading, self._printing = reading, printing
        for each in self.statements:
            if self.is_read(each) or self._calls(each, reading):
                yield from self._prompts_of(each)
            for text in self._printed(each) or ():
                for line in filter(str.strip, text.splitlines(keepends=True)):
                    if VALUE not in text and _FAREWELL.search(line) and not re.search(r"\d", line):
                        yield Line(line, Certainty.DOUBTFUL if self._is_chosen(each) else Certainty.INTRODUCES)
                    is_question = VALUE not in text and _ASKS.search(line)
                    yield Line(line, Certainty.UNPLACED if is_question else Certainty.ANSWER)

    def _is_chosen(self, statement: Statement) -> bool:
        """Whether the input may decide if it is printed. That is assumed of any function but the main one."""
        is_in_helper = any(each in self._headers and "main" not in each.text.lower() for each in statement.around())
        return is_in_helper or self._depends_on_input(statement)

    def _reading_pattern(self) -> re.Pattern[str]:
        """Matches a read of stdin, also through a variable such as a Scanner, but no read of a file or a string."""
        code = "\n".join(each.text for each in self.statements)
        streams = [_STDIN, *re.findall(r"\b(?:Scanner|BufferedReader) (\w+) ?[,)]", code)]
        while True:
            stream = "|".join(streams)
            reads = re.compile(
                rf"{_READS}|\b(?:{stream})\b(?:\(\))?(?: ?\.lock\(\))?\)* ?\.(?i:next|hasNext|read|scan|lines|on\()"
                rf"|Fscan\w*\((?:{stream})\b"
            )
            mentions = re.compile(rf"\b(?:{stream})(?!\w)")
            found = [
                name
                for name, values in self._assignments.items()
                if name not in streams and any(mentions.search(value) and not reads.search(value) for value in values)
            ]
            if not found or len(streams) > _FURTHEST:
                return reads
            streams += found

    def is_read(self, statement: Statement) -> bool:
        return statement not in self._headers and bool(self._reads.search(statement.text))

    def _is_print(self, statement: Statement) -> bool:
        return self._printed(statement) is not None

    def _printed(self, statement: Statement) -> list[str] | None:
        return self._texts.printed(statement.text, lambda expression: self._resolve(expression, statement))

    def _functions_that(self, does: Callable[[Statement], bool]) -> set[str]:
        """Returns the names of the program's own functions that do a thing, themselves or through a few others."""
        names = {name for name, header in self._functions.items() if any(map(does, header.walk()))}
        for _ in range(3):
            names |= {
                name
                for name, header in self._functions.items()
                if any(self._calls(each, names) for each in header.walk())
            }
        return names

    def _calls(self, statement: Statement, functions: set[str]) -> list[str]:
        called = [name for name in re.findall(r"\b(\w+) ?\(", statement.text) if name in functions]
        return [] if called and statement in self._headers else called

    def _resolve(self, expression: str, place: Statement) -> list[str]:
        """Returns COUNTER for a sum of loop counters, the texts that a prompt's variable may hold, or else VALUE."""
        names = set(re.findall(r"[A-Za-z_]\w*", expression)) - {"str", "to_string", "std"}
        if expression.isdigit():
            return [expression]
        is_sum = names and not re.search(r"[*/%[]", expression)
        if _NEXT_POSITION.fullmatch(expression) or (is_sum and all(self._is_counter(name, place) for name in names)):
            return [COUNTER]
        if len(names) == 1 and self._is_total(min(names), place):
            return [COUNTER]
        named = re.fullmatch(r"&?(\w+)(?:\[.*\]|\.c_str\(\))?", expression)
        if not named or (named[1], place) in self._resolving or len(self._resolving) > 2:
            return [VALUE]
        if (named[1], place) not in self._resolved:
            self._resolving.append((named[1], place))
            self._resolved[named[1], place] = self._texts_held(named[1], place) or [VALUE]
            self._resolving.pop()
        return self._resolved[named[1], place]

    def _texts_held(self, name: str, place: Statement) -> list[str]:
        """Returns the texts that a variable is given, if it is given nothing else and cannot be a computed result."""
        values = [(value, place) for value in self._assignments.get(name, [])]
        is_chosen = len(values) > 1 or any("[" in place.text.partition(name)[2][:1] for _ in values)
        if given := self._arguments_for(name, place):
            values, is_chosen = given, False
        texts = []
        for value, where in values[:_FURTHEST]:
            listed = re.match(r"(?:new \w+\[\] ?|\[\]string|vec!|listOf|arrayOf)?[\[({]", value)
            for item in filter(None, split(value[listed.end() :], ",") if listed else [value]):
                if self._reads.search(item) or not ('"' in item or item in self._assignments):
                    return []
                texts += self._texts.of(item, lambda inner, where=where: self._resolve(inner, where))  # type: ignore[misc]
        # `word = "even"` here and `word = "odd"` there is a result, unless the texts ask or are a reading call's.
        if is_chosen and not _TAKES_PROMPT.search(place.text) and not all(map(_ASKS.search, texts)):
            return []
        return list(dict.fromkeys(texts))[:_FURTHEST] if any(text.strip(VALUE + COUNTER) for text in texts) else []

    def _arguments_for(self, name: str, place: Statement) -> list[tuple[str, Statement]]:
        """Returns what each call gives to the parameter of this name, if `place` lies in a function that has one."""
        function = next((self._names[header] for header in place.around() if header in self._names), None)
        if function is None:
            return []
        header = self._functions[function]
        parameters = [each for each in split(header.text.partition("(")[2], ",") if each != "self"]
        index = next((at for at, each in enumerate(parameters) if name in re.findall(r"\w+", each)), None)
        found = []
        for each in self._callers.get(function, ()) if index is not None else ():
            for call in re.finditer(rf"\b{function} ?\(", each.text) if each is not header else ():
                arguments = split(each.text[call.end() :], ",")
                named = [one.partition("=")[2] for one in arguments if re.match(rf"{name} ?=", one)]
                default = parameters[index or 0].partition("=")[2]
                value = next(iter([*named, *(one for one in arguments[index:][:1] if "=" not in one)]), default).strip()
                if (
                    value
                    and value != parameters[index or 0]
                    and not re.fullmatch(r"[\w:]+[ *&]+\w[\w:*& ]*|[\w: ]+[*&]", value)
                ):
                    found.append((value, each))  # Unless it is a parameter in C's declaration of the function.
        return found

    def _is_counter(self, name: str, place: Statement) -> bool:
        """Whether a variable only counts passes through a loop, or is a constant."""
        counted = re.compile(rf"for ?\(?{name}(?:, ?\w+\)? in enumerate| in (?:range\b|\d+ ?(?:\.\.|until)))")
        values = self._assignments.get(name, [])
        if counted.search(place.text) or (name.isupper() and len(values) == 1 and values[0].isdigit()):
            return True
        given = self._arguments_for(name, place)
        if given and all(re.fullmatch(r"\d+|[ijk](?: ?\+ ?1)?", value) for value, _ in given):
            return True
        loops = (header for header in place.around() if _LOOP.match(header.text))
        return any(counted.match(loop.text) or name in self._stepped_by(loop) for loop in loops)

    def _is_total(self, name: str, place: Statement) -> bool:
        """Whether a variable is a loop's bound, printed beside its counter as in `Number 2 of 5`."""
        bound = re.compile(
            rf"(?:for|while)\b.*?\b(len\(\w+\)|\w+)(?: in range\((?:\d, ?)?| ?<=? ?){name}(?: ?\+ ?1)? ?(?:[;)]|$)"
        )
        return any(
            (found := bound.match(loop.text))
            and (found[1].startswith("len(") or self._is_counter(found[1], place))
            and not any(re.match(rf"{name} ?[-+*/%]*=", each.text) for each in loop.walk())
            for loop in place.around()
        )

    def _stepped_by(self, loop: Statement) -> set[str]:
        """Returns the variables that go up or down by one in every pass through a loop."""
        texts = (each.text for each in (loop, *loop.body) if each is loop or not each.body)
        return {name for text in texts for names in _STEP.findall(text) for name in names if name}

    def _prompts_of(self, read: Statement) -> Iterator[Line]:
        own = [
            text
            for call in _TAKES_PROMPT.finditer(read.text)
            if (argument := split(read.text[call.end() :], ",")[0])
            for text in self._texts.of(argument, lambda expression: self._resolve(expression, read))
            if text.strip()
        ]
        is_pause = bool(_PAUSE.match(read.text))
        later = read.parent.body[read.parent.body.index(read) :][:_FURTHEST] if read.parent and is_pause else []
        is_closing = is_pause and not any(self._takes_data(inner) for each in later for inner in each.walk())
        for text in own:
            if is_closing and VALUE in text and not _NAMES_KEY.search(text):
                yield Line(text, Certainty.ANSWER, is_argument=True)  # It asks for nothing, so it shows a result.
                continue
            lines = list(_graded(text, Certainty.ASKS, Certainty.ASKS, is_argument=True))
            if VALUE in text.rstrip().rpartition("\n")[0]:
                lines.append(Line(text, Certainty.ANSWER))
            yield from (replace(line, is_argument=True) for line in lines)
        is_prompted = bool(own) or any(self._prompts_itself(name) for name in self._calls(read, self._reading))
        if self._depends_on_input(read):
            last = earlier = Certainty.DOUBTFUL
        elif is_pause:
            last, earlier = Certainty.DOUBTFUL if is_prompted else Certainty.INTRODUCES, Certainty.DOUBTFUL
        else:
            last, earlier = Certainty.INTRODUCES if is_prompted else Certainty.PRECEDES, Certainty.INTRODUCES
        for text in self._printed_before(read):
            # What precedes a pause may well be the program's last word, unless it speaks of a key.
            last_line = text.strip().rpartition("\n")[2]
            is_last_word = is_pause and not _NAMES_KEY.search(last_line)
            if is_closing:
                # Only the request itself goes. Were `NO` above it doubtful, `YES` and `NO` together would pass.
                if not is_last_word or (VALUE not in last_line and _ASKS.search(last_line)):
                    yield from _graded(text, Certainty.DOUBTFUL if is_last_word else last, Certainty.ANSWER)
                continue
            yield from _graded(text, Certainty.DOUBTFUL if is_last_word else last, earlier)
        # Less directly before it: the end of a branch just above, or of the loop that comes round to it.
        for block in self._blocks_ending_before(read):
            for text in self._printed_by(block.body[::-1]):
                yield from _graded(text, Certainty.ANSWER, Certainty.ANSWER)

    def _takes_data(self, statement: Statement) -> bool:
        """Whether it reads, and not just to wait for Enter."""
        reads = self.is_read(statement) or self._calls(statement, self._reading)
        return bool(reads) and not _PAUSE.match(statement.text)

    def _prompts_itself(self, function: str) -> bool:
        for each in list(self._functions[function].walk())[1:]:
            if self.is_read(each):
                return bool(re.search(_TAKES_PROMPT.pattern + r"[^)]", each.text))
            if self._is_print(each) or self._calls(each, self._printing | self._reading):
                return True
        return False

    def _depends_on_input(self, read: Statement) -> bool:
        """Whether the input decides if this read is reached: in a branch, after a jump, or in a loop of retries."""
        targets = set(re.findall(r"\b[A-Za-z_]\w*\b(?! ?[(.])", read.text)) - {"cin", "std"}
        for inner in (read, *read.around()):
            header = inner.parent
            if not header or inner in self._headers:
                return False
            if _BRANCH.match(header.text):
                return True
            if any(map(self._jumps, inner.before()[:_FURTHEST])):
                return True
            if header.text.startswith(("while", "for ")) and not re.search(r";| in ", header.text):
                tested = targets & set(re.findall(r"\w+", header.text))
                primed = (each for each in header.before() if self.is_read(each) or self._calls(each, self._reading))
                if self.is_read(header) or any(tested & set(re.findall(r"\w+", each.text)) for each in primed):
                    return True
        return False

    def _jumps(self, statement: Statement) -> bool:
        """Whether it may leave the block that it stands in."""
        is_closed = statement in self._headers or _LOOP.match(statement.text)
        return not is_closed and any(_JUMP.match(each.text) for each in statement.walk())

    def _leading_to(self, read: Statement) -> list[Statement]:
        """Returns the statements that run before a read, the nearest first, out through loops and `try`."""
        found = read.before()
        for header in read.around():
            if self.is_read(header) or not (_LOOP.match(header.text) or _PASSED_THROUGH.match(header.text)):
                break
            found += header.before()
        return found[:_FURTHEST]

    def _is_quiet(self, statement: Statement) -> bool:
        """Whether it neither reads, prints nor jumps."""
        if statement in self._headers:
            return True
        noisy = self._reading | self._printing
        return not any(
            self.is_read(each) or self._is_print(each) or self._calls(each, noisy) or _JUMP.match(each.text)
            for each in statement.walk()
        )

    def _printed_before(self, read: Statement) -> list[str]:
        return self._printed_by(self._leading_to(read))

    def _printed_by(self, backwards: list[Statement], depth: int = 0) -> list[str]:
        """Returns what an unbroken run of prints may print together. The statements come last first."""
        texts = [""]
        for each in backwards[:_FURTHEST]:
            if self._is_quiet(each):
                continue
            if each.body or self.is_read(each) or self._calls(each, self._reading):
                break
            printed = self._printed(each)
            if printed is None and depth < 2 and (called := self._calls(each, self._printing)):
                printed = self._printed_by(self._functions[called[0]].body[::-1], depth + 1)
            if not printed or len(printed) * len(texts) > _FURTHEST:
                break
            if VALUE in printed[0].rpartition("\n")[2] and re.match(r" *[^\W\d]", texts[0]):
                break  # A result that does not end its line, with the prompt after it.
            texts = [first + rest for first in printed for rest in texts]
        return [text for text in texts if text]

    def _blocks_ending_before(self, read: Statement) -> Iterator[Statement]:
        for each in self._leading_to(read):
            if _BRANCH.match(each.text):
                yield from (inner for inner in each.walk() if inner.body)
            elif not self._is_quiet(each):
                break
        for loop in (read, *read.around()):
            if _LOOP.match(loop.text) and loop.body:
                first = next((each for each in loop.walk() if not each.body and not self._is_quiet(each)), None)
                if read in (loop, first):
                    yield loop
                    for last in loop.body[::-1][:_FURTHEST]:
                        yield from (each for each in last.walk() if each.body)
                        if not last.text.startswith(("else", "elif")) and not self._is_quiet(last):
                            break
                return


def _assignments_in(statements: list[Statement]) -> dict[str, list[str]]:
    """Returns the expressions that each variable is given. A text that is built in steps becomes one sum."""
    values: dict[str, list[str]] = {}
    blocks: dict[str, Statement | None] = {}
    for each in statements:
        if formatted := _SPRINTF.match(each.text):
            values.setdefault(formatted[1], []).append(f"{formatted[2].strip()} % ({formatted[3].strip()}")
        elif (added := re.match(r"(\w+) ?\+= ?(.*)", each.text)) and blocks.get(added[1]) is each.parent:
            if '"' in values[added[1]][-1]:
                values[added[1]][-1] = f"{values[added[1]][-1]} + {added[2]}"[:_LONGEST_STATEMENT]
        elif given := re.match(r"for ?\(?(?:\w+ )?(\w+) ?(?:in|of|:) (.*)", each.text) or _ASSIGNMENT.match(each.text):
            values.setdefault(given[1], []).append(given[2])
            blocks[given[1]] = each.parent
    return values


def _graded(text: str, last: Certainty, earlier: Certainty, *, is_argument: bool = False) -> Iterator[Line]:
    """Yields the lines of a text that a read follows, back to the first that holds a result.

    `last` is the certainty of its last line unless that asks, and `earlier` that of the lines above.
    """
    lines = text.splitlines(keepends=True)
    filled = [index for index, line in enumerate(lines) if line.strip()]
    for index in reversed(filled):
        line, is_last = lines[index], index == filled[-1]
        blanks = index - max((other for other in filled if other < index), default=-1) - 1
        words = line.rstrip()
        asks = bool(_ASKS.search(words)) and not words.endswith(VALUE)
        if not is_last:
            if VALUE in line or (COUNTER in line and not asks):
                return
            yield Line(line, earlier, blanks)
        elif (asks or is_argument) and (parts := _RESULT_THEN_PROMPT.fullmatch(line)):
            # In `Your total is 7. Next number: `, the first sentence is a result.
            yield Line(parts[2], Certainty.ASKS)
            yield Line(line, Certainty.DOUBTFUL, blanks)
            return
        elif asks or is_argument:
            if words.strip(VALUE + COUNTER):
                # `7 is the total so far:` ends as a prompt does, but starts as a result.
                is_result = line.lstrip().startswith(VALUE) and not is_argument and not re.search(r"\?|^\W*,", line)
                yield Line(line, Certainty.DOUBTFUL if is_result else Certainty.ASKS, blanks)
        elif VALUE not in line and re.search(r"[^\W\d]", line if COUNTER in line else "a"):
            yield Line(line, last, blanks)
        else:
            if last is Certainty.PRECEDES and re.search(r"[^\W\d]", line):
                yield Line(line, Certainty.DOUBTFUL, blanks)
            return
