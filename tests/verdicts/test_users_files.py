"""No command harms a file that it did not write, or leaves an earlier result to be taken for its own."""

import json
import shutil
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from conformance.cli import main
from conformance.files.known_failures import Entry, read_entries, write_entries
from conformance.files.output import AUDIT_FILES, REPORT_FILES, claim
from tests.reports.targets import RIGHT, SAMPLES, TARGET, WRONG_ID, certify, refusal
from tests.support import COMMAND, ROOT, gpuconform

COMMANDS = {
    "certify": ["certify", "no-such-target.mjs"],
    "report": ["report", str(SAMPLES / "engine-2/report")],
    "audit": ["audit", "no-such-page.html"],
}
IN_THE_WAY = [
    *((command, name) for command in ("certify", "report") for name in REPORT_FILES),
    ("certify", "reproducers/mine-TEX-1.json"),
    *(("audit", name) for name in AUDIT_FILES),
]


@pytest.mark.parametrize(("command", "name"), IN_THE_WAY)
def test_a_file_of_the_users_is_refused_before_the_run(tmp_path, command, name):
    own = tmp_path / "site" / name
    own.parent.mkdir(parents=True)
    own.write_text(text := '<title>My site</title><img src="badge.svg" alt="gpuconform spec 1.1">')
    result = gpuconform(*COMMANDS[command], "--out=site", cwd=tmp_path)
    assert f"site/{name} would be replaced, and gpuconform did not write it" in refusal(result)
    assert (own.read_text(), [each for each in tmp_path.rglob("*") if each.is_file()]) == (text, [own])


@pytest.mark.parametrize("report", sorted(SAMPLES.rglob("report.json")), ids=lambda path: path.parts[-3])
def test_what_a_release_wrote_is_known_as_ours(report):
    written = {each for each in report.parent.rglob("*.*") if not each.name.endswith((".gz", ".md", ".txt"))}
    assert set(claim(report.parent, REPORT_FILES, has_reproducers=True)) == written


def files_in(directory):
    return sorted(each.name for each in directory.rglob("*.*") if not each.name.endswith(".gz"))


def test_a_green_run_removes_the_last_runs_reproducers_and_nothing_else(tmp_path):
    assert certify(tmp_path, WRONG_ID).returncode == 1
    [reproducer] = (tmp_path / "out/reproducers").glob("*.json")
    shutil.copy(reproducer, reproducer.with_name("regression.json"))
    (tmp_path / "out/notes.txt").write_text("mine")
    assert certify(tmp_path, RIGHT).returncode == 0
    assert files_in(tmp_path / "out") == sorted([*REPORT_FILES, "notes.txt", "regression.json"])


def test_without_out_a_run_removes_only_its_own_targets_reproducers(tmp_path):
    def run(name, source):
        (tmp_path / name).write_text(source)
        gpuconform("certify", f"{name}:Texture", "--clause=TEX-1", "--rounds=0", cwd=tmp_path)
        return {each.partition("-")[0] for each in files_in(tmp_path / "gpuconform-out")}

    assert [run("a.py", WRONG_ID), run("b.py", WRONG_ID), run("a.py", RIGHT)] == [{"a"}, {"a", "b"}, {"b"}]


def test_no_green_badge_outlasts_a_target_that_does_not_load_or_a_run_that_is_killed(tmp_path):
    certify(tmp_path, RIGHT)
    shutil.copytree(tmp_path / "out", tmp_path / "killed")
    assert certify(tmp_path, "1 / 0").returncode == 2
    (tmp_path / "mine.py").write_text("open('started', 'w').close(); import time; time.sleep(100)")
    with subprocess.Popen([*COMMAND, "certify", TARGET, "--out=killed"], cwd=tmp_path) as judge:
        while not (tmp_path / "started").exists() and judge.poll() is None:
            time.sleep(0.05)
        judge.kill()
    assert {*files_in(tmp_path / "out"), *files_in(tmp_path / "killed")}.isdisjoint(REPORT_FILES)


def test_a_failure_is_printed_though_its_reproducer_cannot_be_saved(tmp_path):
    (tmp_path / "mine.py").write_text(WRONG_ID)
    (tmp_path / "gpuconform-out").write_text("in the way")
    result = gpuconform("certify", TARGET, "--clause=TEX-1", "--rounds=0", cwd=tmp_path)
    assert (result.returncode, "FAILED TEX-1" in result.stdout, "not saved" in result.stderr) == (
        1,
        True,
        True,
    )


COMMENTED = """\
# Ask before you add one.
Format = 1

# Waits for the rewrite.
[[Known]]
clause = "TEX-1"  # since May
reason = "one"

# Upstream has a patch.
[[Known]]
# Only on Mondays.
clause = "TEX-2"
reason = "two"
# The end.
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("removed", [[], [0], [1], [0, 1]])
@pytest.mark.parametrize("added", [[], [Entry(clause="TEX-3", reason="three", reproducer='{"a": "\\n"}')]])
def test_writing_known_failures_keeps_every_comment(tmp_path, newline, removed, added):
    path = tmp_path / "known.toml"
    path.write_text(COMMENTED, encoding="utf-8-sig", newline=newline)
    kept = [each for place, each in enumerate(read_entries(path)) if place not in removed]
    write_entries(path, added, path, removed)
    text = path.read_bytes().decode()
    comments = [
        [line[line.index("#") :] for line in each.splitlines() if "#" in line] for each in (text, COMMENTED)
    ]
    assert (read_entries(path), comments[0]) == ([*kept, *added], comments[1])
    assert text.count("\n") == text.count(newline)


def test_an_error_of_the_suites_own_exits_2(monkeypatch):
    monkeypatch.setattr("conformance.cli.diff.read_json", lambda *_: 1 / 0)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setenv("HYPOTHESIS_STORAGE_DIRECTORY", ".")
    result = CliRunner().invoke(main, ["diff", "a", "b"])
    assert (result.exit_code, "gpuconform itself failed" in result.stderr) == (2, True)


def test_a_library_that_does_not_import_exits_2():
    code = "import sys; sys.modules['click'] = None; import gpuconform; gpuconform.main()"
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, "click" in result.stderr) == (2, True)


def test_an_error_of_the_harness_fails_no_clause(tmp_path):
    sabotage = "import conformance.harness.python.harness as it\nit.orjson = None\n"
    result = certify(tmp_path, RIGHT + sabotage)
    [target] = json.loads((tmp_path / "out/report.json").read_text())["targets"]
    assert (result.returncode, target["causes"], "itself failed" in target["problems"][0]) == (2, [], True)
