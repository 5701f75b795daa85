"""The languages, one row each. How a row is found, built and started is in `recipes`."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from harness.programs.language_file import language_file, read_languages
from harness.programs.program import Program
from harness.support.blob import Blob

_BLOCK_COMMENT = r"/\*.*?(?:\*/|\Z)"

SCRIPTS = "scripts"
"""The language of a folder that is built by its `build` script, and started by its `run` file."""

SELF_TEST_INPUT = b"20 22\n"
SELF_TEST_ANSWER = b"42\n"

SANITIZER_TIME_FACTOR = 5
SANITIZER_MEMORY_FACTOR = 2
"""ASan pads every allocation and shadows every byte."""
SANITIZER_ALLOWANCE_MIB = 512


@dataclass(frozen=True, slots=True)
class Language:
    """One language: its extensions, syntax, tools, flags and allowances."""

    name: str
    title: str
    recipe: str
    """The module in `recipes` that finds its tools, builds a program and starts it."""
    extensions: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    """Extensions of files that belong to a program without being compiled by themselves."""
    comments: tuple[str, ...] = (r"//[^\n]*", _BLOCK_COMMENT)
    literals: tuple[str, ...] = ()
    """Regular expressions for its strings and characters, as `comments` are for its comments."""
    main: str = r"\S"
    """A regular expression for code that starts a program."""
    tools: tuple[str, ...] = ()
    """Commands to look for on PATH, best first."""
    variable: str = ""
    """The environment variable that names another command."""
    install: str = ""
    apt_packages: tuple[str, ...] = ()
    """What a Gradescope bundle installs for it."""
    compile_command: tuple[str, ...] = ()
    run_command: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()
    """With the two commands, for a language of the user's own: further paths that they may read."""
    compile_time_factor: float = 1
    compile_flags: tuple[str, ...] = ()
    dialects: tuple[tuple[str, ...], ...] = ((),)
    """More flags, tried in turn until the program builds."""
    allowed_flags: tuple[str, ...] = ()
    """Regular expressions for the flags that a problem may add for the compiler."""
    allowed_run_flags: tuple[str, ...] = ()
    """The same, for the interpreter or virtual machine."""
    run_flags: tuple[str, ...] = ()
    """In these and in `run_environment`, `{heap}` and `{stack}` are sizes in MiB that follow the memory limit."""
    run_environment: tuple[tuple[str, str], ...] = ()
    heap_extra_mib: int = 0
    time_factor: float = 1
    memory_allowance_mib: int = 0
    starts_warm: bool = False
    """A run may be forked from an interpreter that has already started."""
    self_test: str = ""
    """Prints the sum of two numbers."""

    def self_test_program(self) -> Program:
        name = "Main" + "".join(self.extensions[:1])
        return Program(self.name, ((name, Blob.of(self.self_test.encode())),), name)


_NATIVE_FLAGS = ("-O2", "-pipe", "-DONLINE_JUDGE", "-Wreturn-type", "-Wno-unused-result")
_NATIVE_FEATURES = (
    "wrapv|trapv|exceptions|rtti|strict-aliasing|(?:un)?signed-char|permissive|common|fast-math|builtin|inline|asm"
    "|unroll-loops|stack-protector(?:-all|-strong)?|ms-extensions|char8_t|coroutines|concepts|elide-constructors"
)
# A stranger may have written the problem, so nothing here can name a file, a plug-in or another program.
_ALLOWED_NATIVE_FLAGS = (
    r"-std=(?:c|gnu)(?:\+\+)?\d[0-9a-z]|-ansi|-pedantic(?:-errors)?|-pthread|-lm|-lpthread|-static|-w|-g|-O[0-3sg]?|-Ofast",
    r"-W[a-z][a-z0-9+=-]+|-D\w+(?:=[\w.+-]*)?|-U\w+",
    rf"-f(?:no-)?(?:{_NATIVE_FEATURES})|-f(?:constexpr-[a-z-]+|template-depth|max-errors)=\d+",
    r"-m(?:no-)?(?:sse[\d.]*|avx\w*|bmi2?|popcnt|lzcnt|fma)|-march=[a-z0-9-]+",
)
_JVM_ASSERTIONS = ("-ea|-enableassertions",)
# What `setlocale(LC_ALL, "")` chooses. A program that does not call it stays in the C locale.
_UTF_8 = (("LANG", "C.UTF-8"),)
_NATIVE_ENVIRONMENT = (*_UTF_8, ("STACK_MIB", "{stack}"))
# An unclosed literal ends with its line, so that no text is scanned twice.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_QUOTED = r"'(?:[^'\\\n]|\\.)*+'?"
_C_COMMENTS = (r"//(?:[^\\\n]|\\.)*+", _BLOCK_COMMENT)
_C_LITERALS = (
    r'\b(?:u8|[uUL])?R"(?P<fence>[^\s()\\"]{0,16})\(.*?(?:\)(?P=fence)"|\Z)',
    _STRING,
    r"(?:(?<![0-9a-fA-F])|(?<=u8)|(?<=case))" + _QUOTED,  # Not the separator in 1'000.
)
_C_MAIN = r"(?<![\w.:>])main\s*\([^(){};]*\)\s*(?:->\s*\w+\s*|try\s*|noexcept\s*)?\{"
# The young generation is extra, so that one array may take the whole limit.
_JVM_RUN_FLAGS = ("-Xms{heap}m", "-Xmx{heap}m", "-Xmn32m", "-Xss{stack}m", "-DONLINE_JUDGE=true")
_TEXT_BLOCK = r'"""(?:[^\\]|\\.)*?(?:"""|\\?\Z)'

_ROWS = (
    Language(
        name="c",
        title="C",
        recipe="native",
        comments=_C_COMMENTS,
        literals=_C_LITERALS,
        main=_C_MAIN,
        extensions=(".c",),
        headers=(".h", ".inc"),
        tools=("gcc", "clang", "cc"),
        variable="HARNESS_CC",
        apt_packages=("gcc",),
        install="gcc (Debian and Ubuntu: apt install gcc)",
        compile_flags=(*_NATIVE_FLAGS, "-fcommon"),
        allowed_flags=_ALLOWED_NATIVE_FLAGS,
        run_environment=_NATIVE_ENVIRONMENT,
        dialects=(("-std=gnu17",), ("-std=gnu2x", "-fgnu89-inline")),
        self_test="#include <stdio.h>\n"
        'int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); return 0; }\n',
    ),
    Language(
        name="cpp",
        title="C++",
        recipe="native",
        comments=_C_COMMENTS,
        literals=_C_LITERALS,
        main=_C_MAIN,
        extensions=(".cpp", ".cc", ".cxx", ".c++"),
        headers=(".h", ".hpp", ".hh", ".hxx", ".inc", ".inl", ".ipp", ".tpp"),
        tools=("g++", "clang++", "c++"),
        variable="HARNESS_CXX",
        apt_packages=("g++",),
        install="g++ (Debian and Ubuntu: apt install g++)",
        compile_flags=(*_NATIVE_FLAGS, "-Wno-register"),
        allowed_flags=_ALLOWED_NATIVE_FLAGS,
        run_environment=_NATIVE_ENVIRONMENT,
        # Old programs name their globals `data`, `size` or `next`, which later standards took for `std`.
        dialects=(("-std=gnu++17",), ("-std=gnu++2a",), ("-std=gnu++14",), ("-std=gnu++98",)),
        self_test='#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b << "\\n"; }\n',
    ),
    Language(
        name="java",
        title="Java",
        recipe="java",
        literals=(_TEXT_BLOCK, _STRING, _QUOTED),
        extensions=(".java",),
        tools=("javac",),
        variable="HARNESS_JAVAC",
        apt_packages=("default-jdk-headless",),
        install="a JDK (Debian and Ubuntu: apt install default-jdk-headless)",
        compile_flags=("-encoding", "UTF-8", "-proc:none", "-Xlint:none"),
        allowed_flags=(r"--release=\d+|--enable-preview|-Xlint(?::[a-z,-]+)?|-Werror|-nowarn|-g",),
        allowed_run_flags=(*_JVM_ASSERTIONS, r"--enable-preview|-Duser\.(?:language|country)=[A-Za-z]{2,3}"),
        run_flags=_JVM_RUN_FLAGS,
        heap_extra_mib=32,
        time_factor=2,
        memory_allowance_mib=128,
        self_test="public class Main { public static void main(String[] arguments) {\n"
        "java.util.Scanner in = new java.util.Scanner(System.in);\n"
        "System.out.println(in.nextInt() + in.nextInt()); } }\n",
    ),
    Language(
        name="python",
        title="Python",
        recipe="python",
        comments=(r"#[^\n]*",),
        literals=(_TEXT_BLOCK, _TEXT_BLOCK.replace('"', "'"), _STRING, _QUOTED),
        starts_warm=True,
        # A script is whatever does more at its top level than define things.
        main=r"(?m)^(?!(?:def|class|import|from|async)\b|\w+\s*(?::[^=\n]*)?=)\w",
        extensions=(".py", ".py3"),
        tools=("python3",),
        variable="HARNESS_PYTHON",
        apt_packages=("python3",),
        install="Python 3 (Debian and Ubuntu: apt install python3)",
        allowed_run_flags=("-OO?|-bb?|-W(?:error|ignore)",),
        run_flags=("-B", "-s"),
        run_environment=(("PYTHONHASHSEED", "0"), ("PYTHONUTF8", "1"), ("PYTHONINTMAXSTRDIGITS", "0")),
        time_factor=3,
        memory_allowance_mib=32,
        self_test="print(sum(map(int, input().split())))\nexit()\n",
    ),
    Language(
        name="rust",
        title="Rust",
        recipe="rust",
        literals=(
            r'\bb?r(?P<fence>#{0,255})".*?(?:"(?P=fence)|\Z)',
            r'"(?:[^"\\]|\\.)*+"?',
            r"'(?:[^'\\\n]|\\.[^'\n]{0,9})'",
        ),
        main=r"\bfn\s+main\s*\(",
        extensions=(".rs",),
        tools=("rustc",),
        variable="HARNESS_RUSTC",
        apt_packages=("rustc",),
        install="rustc (with rustup, or on Debian and Ubuntu: apt install rustc)",
        compile_flags=("-O", "--cfg=ONLINE_JUDGE", "--crate-name=main", "--crate-type=bin", "-Cstrip=debuginfo"),
        allowed_flags=(r"--edition=\d{4}|--cfg=\w+|-[ADW][a-z_-]+|-C(?:overflow-checks|debug-assertions)(?:=[a-z]+)?",),
        dialects=(("--edition=2021",), ("--edition=2024",)),
        run_environment=(("RUST_MIN_STACK", str(256 << 20)), ("STACK_MIB", "{stack}")),
        self_test="fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();\n"
        "println!(\"{}\", line.split(' ').map(|word| word.parse::<i32>().unwrap()).sum::<i32>()); }\n",
    ),
    Language(
        name="go",
        title="Go",
        recipe="go",
        literals=(r"`[^`]*`?", _STRING, _QUOTED),
        main=r"\bfunc\s+main\s*\(",
        extensions=(".go",),
        tools=("go",),
        variable="HARNESS_GO",
        apt_packages=("golang-go",),
        install="Go (Debian and Ubuntu: apt install golang-go)",
        compile_flags=("-complete", "-pack", "-dwarf=false"),
        allowed_flags=(r"-lang=go1\.\d+|-[BNl]",),
        # Without a limit the collector lets garbage grow as large as the live heap.
        run_environment=(("GOMAXPROCS", "1"), ("GOMEMLIMIT", "{heap}MiB")),
        time_factor=1.5,
        memory_allowance_mib=32,
        self_test='package main\nimport "fmt"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }\n',
    ),
    Language(
        name="javascript",
        title="JavaScript",
        recipe="javascript",
        # The last is a regular expression.
        literals=(r"`(?:[^`\\]|\\.)*+`?", _STRING, _QUOTED, r"(?:(?<=[(,=:])|(?<=[(,=:] ))/(?:[^/\\\n]|\\.){1,200}+/"),
        extensions=(".js", ".mjs", ".cjs"),
        tools=("node", "nodejs"),
        variable="HARNESS_NODE",
        apt_packages=("nodejs",),
        install="Node.js (Debian and Ubuntu: apt install nodejs)",
        allowed_run_flags=("--use-strict|--disallow-code-generation-from-strings",),
        run_flags=("--stack-size={stack}000", "--max-old-space-size={heap}", "--max-semi-space-size=8"),
        run_environment=(("OPENSSL_CONF", ""), ("NODE_NO_WARNINGS", "1"), ("UV_USE_IO_URING", "0")),
        time_factor=2,
        memory_allowance_mib=80,
        self_test='const [a, b] = require("fs").readFileSync("/dev/stdin", "utf8").split(" ");\n'
        "console.log(Number(a) + Number(b));\n",
    ),
    Language(
        name="csharp",
        title="C#",
        recipe="csharp",
        literals=(r'(?:(?<=@)|(?<=@\$))"(?:[^"]|"")*+"?', _STRING, _QUOTED),
        main=r"\b(?:void|int|Task|Task<int>)\s+Main\s*\(",
        extensions=(".cs",),
        tools=("mcs",),
        variable="HARNESS_MCS",
        install="Mono (Debian and Ubuntu: apt install mono-mcs libmono-system-numerics4.0-cil)",
        apt_packages=("mono-mcs", "libmono-system-numerics4.0-cil"),
        compile_flags=("-optimize+", "-unsafe", "-codepage:utf8", "-define:ONLINE_JUDGE", "-langversion:latest"),
        allowed_flags=(
            r"-(?:checked|unsafe|optimize)[+-]?|-warnaserror|-warn:\d|-langversion:[\w.]+|-d(?:efine)?:\w+",
        ),
        time_factor=2,
        memory_allowance_mib=64,
        self_test="class Sum { static void Main() { var words = System.Console.ReadLine().Split();\n"
        "System.Console.WriteLine(int.Parse(words[0]) + int.Parse(words[1])); } }\n",
    ),
    Language(
        name="kotlin",
        title="Kotlin",
        recipe="kotlin",
        literals=(r'""".*?(?:"{3,}|\Z)', _STRING, _QUOTED),
        main=r"\bfun\s+main\s*\(",
        extensions=(".kt",),
        tools=("kotlinc",),
        variable="HARNESS_KOTLINC",
        install="the Kotlin compiler and a JDK (with conda-forge: micromamba install kotlin)",
        apt_packages=("kotlin", "default-jdk-headless"),
        compile_time_factor=4,
        compile_flags=("-no-reflect",),
        allowed_flags=("-Werror|-nowarn|-progressive",),
        allowed_run_flags=_JVM_ASSERTIONS,
        run_flags=_JVM_RUN_FLAGS,
        heap_extra_mib=32,
        time_factor=2,
        memory_allowance_mib=128,
        self_test='fun main() = println(readLine()!!.split(" ").map { it.toInt() }.sum())\n',
    ),
    Language(
        name="executable",
        title="Executable",
        recipe="ready",
        run_environment=_UTF_8,
        self_test="#!/bin/sh\nread a b\necho $((a + b))\n",
    ),
    # For a problem's own tools only. It has no extension, so no submission is taken for it.
    Language(
        name=SCRIPTS,
        title="Scripts",
        recipe="scripts",
        tools=("c++", "sh"),
        apt_packages=("g++", "python3"),
        install="a POSIX shell",
        compile_time_factor=4,
        run_environment=_UTF_8,
        self_test="#!/bin/sh\nread a b\nexpr $a + $b\n",
    ),
)


def _configured() -> list[Language]:
    """Returns the languages that the user has added. Nothing is known of their syntax."""
    if not (path := language_file()):
        return []
    taken = {extension for row in _ROWS for extension in (*row.extensions, *row.headers)}
    rows = read_languages(path, {row.name for row in _ROWS}, taken)
    return [Language(recipe="configured", comments=("(?!)",), run_environment=_UTF_8, **row) for row in rows]


LANGUAGES = {language.name: language for language in (*_ROWS, *_configured())}
C_FAMILY = tuple(language.name for language in _ROWS if language.recipe == "native")
_BY_EXTENSION = {extension: language.name for language in LANGUAGES.values() for extension in language.extensions}


def extension_of(filename: str) -> str:
    return PurePosixPath(filename).suffix.lower()


def language_of(filename: str) -> str | None:
    """Returns the name of a file's language, from its extension in either case."""
    return _BY_EXTENSION.get(extension_of(filename))


def language_named(name: str) -> str | None:
    """Returns the language that a user means by its name, title or extension: cpp, C++ or cc."""
    spelt = name.lower()
    titled = (row.name for row in LANGUAGES.values() if spelt in (row.name, row.title.lower()))
    return next(titled, None) or _BY_EXTENSION.get(f".{spelt}") or {"python3": "python"}.get(spelt)
