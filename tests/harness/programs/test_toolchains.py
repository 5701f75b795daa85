"""Finding tools behind shims, and remembering them between processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness.programs.languages import LANGUAGES
from harness.programs.probing import existing, own_libraries, without_python
from harness.programs.recipes import java, native
from harness.programs.toolchains import MissingToolchain, find_toolchain, toolchain_identity
from tests.harness.programs.helpers import output, program_of

REAL_PYTHON = os.path.realpath(sys.executable)


@pytest.fixture
def shim(write, tmp_path):
    def make(name, body):
        write(f"shims/{name}", f"#!/bin/sh\n{body}\n").chmod(0o755)
        return {"PATH": f"{tmp_path / 'shims'}{os.pathsep}{os.environ['PATH']}"}

    return make


def found_by_a_new_process(environment):
    script = "from harness.programs.toolchains import find_toolchain; print(find_toolchain('python').path)"
    return subprocess.check_output([sys.executable, "-c", script], env=os.environ | environment, text=True).strip()


def test_a_shim_is_asked_once_and_again_when_the_choice_changes(shim, write, tmp_path):
    log = tmp_path / "log"
    environment = shim("python3", f'echo >> "{log}"; exec "{sys.executable}" "$@"')
    environment |= {"HARNESS_CACHE": str(tmp_path / "cache"), "PYENV_ROOT": str(tmp_path / "pyenv")}
    assert found_by_a_new_process(environment) == found_by_a_new_process(environment) == REAL_PYTHON
    assert log.read_text() == "\n"
    write("pyenv/version", "another")
    assert found_by_a_new_process(environment) == REAL_PYTHON
    next((tmp_path / "cache/toolchains").iterdir()).write_text('{"toolchain": 7}')
    assert found_by_a_new_process(environment) == REAL_PYTHON
    assert log.read_text() == "\n" * 3


def test_gcc_is_found_behind_a_wrapper(shim, needs, monkeypatch):
    needs("gcc")
    real = shutil.which("gcc")
    monkeypatch.setenv("PATH", shim("gcc", f'exec "{real}" "$@"')["PATH"])
    assert find_toolchain("c").path == real


@pytest.mark.parametrize("language", ["c", "cpp", "java", "rust", "go", "javascript"])
def test_a_missing_tool_says_what_to_install(monkeypatch, tmp_path, language):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingToolchain, match=r"was not found; install .*apt install") as raised:
        toolchain_identity(language)
    assert LANGUAGES[language].tools[0] in str(raised.value)


def test_a_shim_with_nothing_behind_it_is_a_missing_tool(shim, monkeypatch):
    monkeypatch.setenv("PATH", shim("rustc", "echo no default toolchain >&2; exit 1")["PATH"])
    with pytest.raises(MissingToolchain, match=r"no default toolchain.*install rustc"):
        find_toolchain("rust")


def test_python_falls_back_on_the_harnesss_own(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert find_toolchain("python").path == REAL_PYTHON


def test_a_variable_chooses_another_interpreter(machine, needs, monkeypatch):
    needs("pypy3")
    usual = toolchain_identity("python")
    monkeypatch.setenv("HARNESS_PYTHON", "pypy3")
    assert toolchain_identity("python") != usual
    assert output(machine, program_of({"a.py": "import sys, random\nprint(sys.implementation.name)\nexit()"})) == "pypy"


def test_a_library_folder_that_holds_python_is_not_granted_whole(write, tmp_path):
    archive = write("lib/libc.a", "")
    assert without_python(tmp_path / "lib") == [tmp_path / "lib"]
    write("lib/python3.13/site-packages/reference/__init__.py", "")
    assert without_python(tmp_path / "lib") == [archive]


def grants(toolchain, path):
    return any(Path(path).is_relative_to(place) for place in toolchain.readable + toolchain.compiler_readable)


def test_the_users_own_search_paths_are_not_granted_to_the_compiler(needs, write, monkeypatch):
    needs("gcc")
    answer = write("contest/1.ans", "7")
    for variable in ("CPATH", "C_INCLUDE_PATH"):
        monkeypatch.setenv(variable, str(answer.parent))
    assert not grants(native.locate(shutil.which("gcc")), answer)


def test_a_jdk_that_shares_its_home_gets_only_its_own_parts(write, tmp_path):
    javac = write("conda/bin/javac", f"#!/bin/sh\necho Settings:; echo '    java.home = {tmp_path / 'conda'}'\n")
    javac.chmod(0o755)
    names = ("lib/modules", "lib/python3.13/site-packages/reference/fast.py", "envs/judge/1.ans")
    paths = [write(f"conda/{name}", "") for name in names]
    assert [grants(java.locate(str(javac)), path) for path in paths] == [True, False, False]


def test_a_tool_in_the_home_folder_gets_only_shared_libraries(write, tmp_path):
    library = write("lib/libnode.so.108", "")
    for name in ("lib/maze.solution.py", "lib/hw.so/1.ans", "library/mine.so"):
        write(name, "")
    assert own_libraries(tmp_path / "bin/node") == [library]


def test_a_path_that_cannot_be_looked_at_is_passed_over(tmp_path):
    assert existing([tmp_path / ("x" * 300), tmp_path]) == (str(tmp_path),)
