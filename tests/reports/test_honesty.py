"""No green for a shallow run, for mixed versions, or from a run whose reports could not be written."""

import os
import resource
import shutil
import subprocess

import pytest

from tests.reports.targets import RIGHT, TARGET, WRONG_ID, badge_in, certify, refusal, target_in
from tests.support import COMMAND, ROOT, gpuconform

VERDICTS = {"report.json", "junit.xml", "index.html", "badge.svg"}
LAZY = RIGHT + "    def dispose(self):\n        import helper\n        super().dispose()\n"


@pytest.mark.parametrize("arguments", [["--rounds=9"], ["--rounds=0", "--time-budget=0.001"]], ids=str)
def test_a_run_below_the_default_depth_passes_but_earns_nothing(tmp_path, arguments):
    result = certify(tmp_path, RIGHT, *arguments)
    assert (result.returncode, target_in(tmp_path / "out")["certified"]) == (0, [])
    assert badge_in(tmp_path / "out") == "no certificate"
    for text in (result.stdout, (tmp_path / "out/index.html").read_text()):
        assert "a certificate takes the default of 10" in text


def test_a_report_that_claims_more_rounds_than_it_had_does_not_verify(tmp_path):
    certify(tmp_path, RIGHT)
    path = tmp_path / "out/report.json"
    path.write_text(path.read_text().replace('"rounds": 0', '"rounds": 10'))
    result = gpuconform("verify", "out", cwd=tmp_path)
    assert (result.returncode, "rounds: 10 → 0" in result.stdout) == (1, True)


def shard(directory, index, *target):
    arguments = ("--profile=texture", "--rounds=0", f"--shard={index}/2", f"--out={index}")
    assert gpuconform("certify", *target, *arguments, cwd=directory).returncode == 0


def merge_after(directory, change, *target):
    shard(directory, 1, *target)
    change()
    shard(directory, 2, *target)
    return refusal(gpuconform("report", "1", "2", "--out=merged", cwd=directory))


def append(path, text):
    return lambda: path.write_text(path.read_text() + text)


@pytest.mark.parametrize(("file", "named"), [("mine.py", "gpuconform_target_mine"), ("helper.py", "helper")])
def test_shards_of_two_versions_of_a_class_do_not_merge(tmp_path, file, named):
    (tmp_path / "mine.py").write_text(LAZY)
    (tmp_path / "helper.py").write_text("")
    message = merge_after(tmp_path, append(tmp_path / file, "\nchanged = True\n"), TARGET)
    assert f"shards 1 and 2 ran different versions: the code of {named} differs" in message
    assert not list(tmp_path.glob("merged/*"))


def test_shards_with_two_versions_of_a_library_do_not_merge(tmp_path):
    (library := tmp_path / "site-packages/helper.py").parent.mkdir()
    library.write_text("__version__ = '1.0'\n")
    (tmp_path / "mine.py").write_text(f"import sys\nsys.path.append('site-packages')\n{LAZY}")
    message = merge_after(tmp_path, append(library, "__version__ = '1.1'\n"), TARGET)
    assert "the version of helper differs" in message
    assert target_in(tmp_path / "1")["libraries"]["helper"] == "1.0"


def test_shards_of_two_versions_of_a_module_or_a_command_do_not_merge(tmp_path):
    shutil.copytree(ROOT / "backends/web", tmp_path / "web")
    message = merge_after(tmp_path, append(tmp_path / "web/history.js", "// changed\n"), "web/texture.js")
    assert "the code of /target/history.js differs" in message
    shutil.copy(ROOT / "examples/texture.pl", tmp_path)
    message = merge_after(tmp_path, append(tmp_path / "texture.pl", "\n"), "--command", "perl texture.pl")
    assert "the code of texture.pl differs" in message


def test_code_that_changes_during_a_run_is_not_judged(tmp_path):
    # Each lane has a process, and the one that starts second edits the file.
    editing = """
import os
from backends.targets.moderngl import ModernglTarget as Texture

if os.path.exists("started"):
    with open(__file__, "a") as file:
        file.write("# edited")
open("started", "w").close()
"""
    result = certify(tmp_path, editing, "--profile=lifetime")
    assert (result.returncode, "changed during the run" in result.stdout) == (2, True)


def run_over_a_green_report(passing, directory, **how):
    shutil.copytree(passing.out, directory / "out")
    (directory / "mine.py").write_text(WRONG_ID)
    command = [*COMMAND, "certify", TARGET, "--profile=texture", "--rounds=0", "--out=out"]
    environment = os.environ | {"GITHUB_STEP_SUMMARY": ""}
    result = subprocess.run(command, cwd=directory, env=environment, stderr=subprocess.PIPE, text=True, **how)
    return result.returncode, result.stderr


@pytest.mark.parametrize("room", [100, 12_000])
def test_a_full_disk_exits_2_and_leaves_no_earlier_verdict(passing, tmp_path, room):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    status, message = run_over_a_green_report(passing, tmp_path, preexec_fn=fill)
    assert (status, message.startswith("gpuconform: cannot write")) == (2, True), message
    assert not {
        path.name for path in (tmp_path / "out").iterdir() if "partial" in path.name or path.name in VERDICTS
    }


def test_a_report_that_cannot_be_replaced_takes_the_others_with_it(passing, tmp_path):
    shutil.copytree(passing.out, tmp_path / "out")
    in_the_way = "import os; os.makedirs('out/junit.xml', exist_ok=True)"
    assert "out/junit.xml" in refusal(certify(tmp_path, in_the_way + WRONG_ID))
    assert {path.name for path in (tmp_path / "out").iterdir()} & VERDICTS == {"junit.xml"}


@pytest.mark.parametrize("output", ["a closed pipe", "a full device", "none"])
def test_output_that_cannot_be_written_exits_2_with_this_run_s_reports(passing, tmp_path, output):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe, open("/dev/full", "w") as full:  # noqa: PTH123
        how = {"a closed pipe": {"stdout": pipe}, "a full device": {"stdout": full}}
        status, message = run_over_a_green_report(
            passing, tmp_path, **how.get(output, {"preexec_fn": lambda: os.close(1)})
        )
    assert (status, message.splitlines()[-1].startswith("gpuconform: cannot write the output")) == (
        2,
        True,
    ), message
    assert badge_in(tmp_path / "out") == "not conformant"
