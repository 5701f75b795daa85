import json
import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.support.builtin import INSTALL_ROOT
from tests.harness.adding import graded, make_problem, program, verdicts
from tests.harness.work.dask_cluster import Cluster

pytest.importorskip("distributed")


@pytest.fixture
def cluster(tmp_path, needs):
    needs("gcc")
    (tmp_path / "cluster").mkdir()
    with Cluster(tmp_path / "cluster") as started:
        yield started


def marks(result):
    return [(each["id"], each["verdict"], each["score"], verdicts(each)) for each in result["submissions"]]


@pytest.mark.verify
def test_a_cluster_grades_and_fuzzes_and_survives_a_killed_worker(cluster, harness, write, tmp_path):
    cluster.add_workers({}, {})
    make_problem(write)
    secret = write("secret.txt", "1")
    write("class/spy.c", program(f'if (fopen("{secret}", "r")) sum++;'))
    for number in (3, 100, 300):
        write(f"class/wrong-{number}.c", program(f"if (a == {number}) sum++;"))
    arguments = ("add", "class", "--shrink-seconds", 0)
    local = marks(graded(harness, tmp_path, *arguments, status=1))
    assert local[0][:2] == ("spy.c", "AC")
    assert marks(graded(harness, tmp_path, *arguments, "--cluster", cluster.address, status=1)) == local
    assert all(any((cluster.folder / f"worker-{number}/cache/blobs").iterdir()) for number in (0, 1))

    wrong = write("wrong.c", program("if (a >= 900) sum++;"))
    harness("fuzz", "add", wrong, "--seconds", 100, "--cluster", cluster.address, "--json", "fuzz.json", status=1)
    assert json.loads((tmp_path / "fuzz.json").read_text())["failures"][0]["input"] == "900 0\n"

    for name in "ab":
        write(f"slow/{name}.c", program(f"usleep(300000); /* {name} */"))
    doomed = cluster.folder / "worker-1/cache/blobs"
    before = set(doomed.iterdir())
    with ThreadPoolExecutor() as background:
        grading = background.submit(graded, harness, tmp_path, "add", "slow", "--cluster", cluster.address)
        while set(doomed.iterdir()) == before and not grading.done():
            time.sleep(0.02)
        time.sleep(0.7)
        assert not grading.done()
        cluster.remove_worker()
        assert marks(grading.result()) == [(f"{name}.c", "AC", 100, " ".join(["AC"] * 7)) for name in "ab"]


@pytest.mark.verify
def test_an_unfit_worker_is_named(cluster, harness, write, tmp_path):
    make_problem(write)
    source = write("a.c", program())

    def refusal(environment, submission=source):
        cluster.add_workers(environment)
        done = harness("grade", "add", submission, "--cluster", cluster.address, status=3)
        cluster.remove_worker()
        return " ".join((done.stdout + done.stderr).split())

    (tmp_path / "bin").mkdir()
    bare = {"PATH": str(tmp_path / "bin")}
    assert "cannot be used: it cannot isolate programs" in refusal(bare)

    for tool in ("cc", "gcc", "as", "ld"):
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    message = refusal(bare, write("a.rs", "fn main() {}"))
    assert "the worker tcp://127.0.0.1:" in message
    assert "rustc" in message

    for package in ("harness", "reference", "generators"):
        shutil.copytree(INSTALL_ROOT / package, tmp_path / "other" / package)
    write("other/harness/version.py", 'VERSION = "0.0.1"')
    assert "another version of judge-harness: 0.0.1" in refusal({"PYTHONPATH": str(tmp_path / "other")})

    write("broken/harness/__init__.py", "")
    assert "it lacks judge-harness" in refusal({"PYTHONPATH": str(tmp_path / "broken")})


@pytest.mark.verify
def test_an_unreachable_scheduler_is_named(harness, write):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        done = harness("grade", "flip", write("a.c", program()), "--cluster", address, status=2)
    assert done.stderr.startswith(f"error: cannot reach a Dask scheduler at {address}")
