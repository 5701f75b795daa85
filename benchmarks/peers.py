"""Other judging tools to measure against, each installed on first use in its own environment under build/."""

import fcntl
import subprocess
import sys
from pathlib import Path

_HOME = Path(__file__).resolve().parent.parent / "build" / "peers"

# oj asks the network for a newer version at each start, which is not the cost that we mean to measure.
_OJ_WITHOUT_UPDATE_CHECK = """
import onlinejudge_command.main, onlinejudge_command.update_checking
onlinejudge_command.update_checking.run = lambda: True
onlinejudge_command.main.main()
"""


def oj() -> list[str]:
    """The command of online-judge-tools."""
    programs = _install("oj", "online-judge-tools==11.5.1", "setuptools")
    return [str(programs / "python"), "-c", _OJ_WITHOUT_UPDATE_CHECK]


def bapctools() -> list[str]:
    """The command of BAPCtools."""
    return [str(_install("bapctools", "bapctools==2026.10.0") / "bt")]


def verifyproblem() -> list[str]:
    """The checking command of problemtools."""
    return [str(_install("problemtools", "problemtools==1.20260907") / "verifyproblem")]


def dmoj() -> list[str]:
    """The command of DMOJ's offline judge. Building it needs libseccomp's headers."""
    return [str(_install("dmoj", "dmoj==4.1.0") / "dmoj-cli")]


def _install(name: str, *requirements: str) -> Path:
    environment = _HOME / name
    receipt = environment / "installed.txt"
    _HOME.mkdir(parents=True, exist_ok=True)
    with environment.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Tests run side by side.
        if not receipt.exists() or receipt.read_text().split() != list(requirements):
            subprocess.run([sys.executable, "-m", "venv", "--clear", environment], check=True)
            subprocess.run([environment / "bin" / "pip", "install", "--quiet", *requirements], check=True)
            receipt.write_text("\n".join(requirements))
    return environment / "bin"
