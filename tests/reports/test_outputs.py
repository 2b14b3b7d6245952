"""What a run writes and prints."""

import gzip
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from hashlib import sha256
from importlib.metadata import version
from xml.etree import ElementTree

import pytest
import tomlkit

from conformance.files import spec
from conformance.generate import CORPUS
from tests.formats.schemas import read_fitting
from tests.reports.targets import (
    RARE_PROGRAM,
    RIGHT,
    TARGET,
    WRONG_ID,
    badge_in,
    cases_in,
    certify,
    refusal,
    report_in,
    target_in,
)
from tests.support import COMMAND, gpuconform

TEXTURE_CLAUSES = [id for id, clause in spec.CLAUSES.items() if clause.profile == "texture"]
NO_LAYERS = ("skipped", "not applicable: it has none of the kinds that the clause is about")
TEXTURE_CASES = {id: NO_LAYERS if id in spec.KINDS["array"].clauses else None for id in TEXTURE_CLAUSES}
REPORTS = {"report.json", "junit.xml", "index.html", "badge.svg"}


def test_a_passing_run_says_so_in_every_form(passing):
    report = read_fitting(passing.out / "report.json", "report")
    assert (passing.returncode, report["verdict"], report["complete"]) == (0, "conformant", True)
    assert cases_in(passing.out) == TEXTURE_CASES
    assert badge_in(passing.out) == "certified: texture"
    assert "<title>Upload conformance: certified: texture<" in (passing.out / "index.html").read_text()
    assert "## gpuconform: certified: texture" in (passing.directory / "summary.md").read_text()


def test_a_failing_run_says_so_in_every_form(failing):
    [target] = read_fitting(failing.out / "report.json", "report")["targets"]
    assert (failing.returncode, target["verdict"], target["certified"]) == (1, "not conformant", [])
    cases = cases_in(failing.out)
    tag, message = cases.pop("TEX-1")
    assert (tag, cases | {"TEX-1": None}) == ("failure", TEXTURE_CASES)
    assert message.startswith('failed: id: expected "texture-<n>", got "image-')
    totals = ElementTree.parse(failing.out / "junit.xml").getroot().attrib
    assert (totals["tests"], totals["failures"], totals["errors"]) == (str(len(TEXTURE_CLAUSES)), "1", "0")
    assert badge_in(failing.out) == "not conformant"
    summary = (failing.directory / "summary.md").read_text()
    assert "## gpuconform: not conformant" in summary
    assert "FAILED TEX-1 Identity" in summary
    assert "gpuconform replay out/reproducers/" in summary


def test_the_report_records_what_the_certificate_rests_on(passing):
    target = target_in(passing.out)
    run = target["run"]
    assert (run["spec"], run["suite"]) == (spec.VERSION, version("gpuconform"))
    assert (run["profiles"], run["seed"], run["rounds"]) == (["texture"], 0, 10)
    assert run["corpus"] == sha256(CORPUS.read_bytes()).hexdigest()
    [record] = passing.out.glob("programs-*.jsonl.gz")
    lines = gzip.decompress(record.read_bytes())
    assert run["digest"] == sha256(lines).hexdigest()
    assert run["programs"] == sum(len(json.loads(line)["programs"]) for line in lines.splitlines())
    unexercised = {id for id, result in target["clauses"].items() if not result["exercised"]}
    # They are about the dimensions that this Texture does not opt in to.
    assert unexercised == {"TEX-18", "TEX-19", "TEX-20", "TEX-21"}


def test_every_form_says_where_the_programs_came_from(passing):
    [record] = passing.out.glob("programs-*.jsonl.gz")
    counts = {"fixed": 0, "machines": 0, "sampler": 0}
    for batch in map(json.loads, gzip.decompress(record.read_bytes()).splitlines()):
        origin = "fixed" if batch["fixed"] else "machines" if "machines" in batch else "sampler"
        counts[origin] += len(batch["programs"])
    assert target_in(passing.out)["run"]["origins"] == counts
    words = "{fixed:,} fixed, {machines:,} drawn by Hypothesis"
    [binding] = target_in(passing.out)["bindings"]
    assert counts["machines"] < binding["programs"] <= sum(counts.values())
    assert f"{binding['programs']:,} of texture" in passing.stdout
    assert words.format(**counts) in (passing.out / "index.html").read_text()


def test_the_report_names_the_driver_and_the_adapter(tmp_path):
    arguments = ("wgpu", "--adapter", "Vulkan", "--clause", "CACHE-11", "--rounds", 0, "--out", ".")
    assert gpuconform("certify", *arguments, cwd=tmp_path).returncode == 0
    target = target_in(tmp_path)
    assert target["adapter"] == "Vulkan"
    assert "Vulkan" in target["bindings"][0]["driver"]


def test_the_printed_replay_command_fails_until_the_fault_is_fixed(failing, tmp_path):
    shutil.copytree(failing.directory, tmp_path, dirs_exist_ok=True)
    [command] = re.findall(r"replay: +gpuconform (.*)", failing.stdout)
    result = gpuconform(*shlex.split(command), cwd=tmp_path)
    assert (result.returncode, "FAILED TEX-1" in result.stdout) == (1, True)
    (tmp_path / "mine.py").write_text(RIGHT)
    result = gpuconform(*shlex.split(command), cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, f"passed: 1 step ({TARGET}, on python)\n")


def test_a_job_summary_is_added_to_what_other_steps_wrote(failing, tmp_path):
    (tmp_path / "summary.md").write_text("earlier")
    gpuconform("report", failing.out, cwd=tmp_path, env={"GITHUB_STEP_SUMMARY": "summary.md"})
    assert (tmp_path / "summary.md").read_text().startswith("earlier\n## gpuconform: not conformant\n")


def test_a_report_is_replaced_and_never_written_over(passing, tmp_path):
    shutil.copytree(passing.out, tmp_path / "out")
    for name in REPORTS:
        os.link(tmp_path / "out" / name, tmp_path / name)
    certify(tmp_path, WRONG_ID)
    for name in REPORTS:
        assert (tmp_path / name).read_bytes() == (passing.out / name).read_bytes()
        assert (tmp_path / name).read_bytes() != (tmp_path / "out" / name).read_bytes()


def test_a_directory_that_cannot_be_made_is_refused_before_the_run(tmp_path):
    (tmp_path / "out").touch()
    result = certify(tmp_path, RIGHT)
    assert ("cannot write to out" in refusal(result), result.stdout) == (True, "")


BUSY = """
    def dispose(self):
        if int(self.id.split("-")[1]) > 3000:
            open("busy", "w").close()
        super().dispose()
"""


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_run_leaves_whole_reports_marked_incomplete(tmp_path, interrupt):
    (tmp_path / "mine.py").write_text(WRONG_ID + BUSY)
    entry = {"clause": "TEX-1", "reason": "mine", "reproducer": json.dumps(RARE_PROGRAM)}
    entry["covers"] = [{"clause": "TEX-1", "field": "id", "when": []}]
    (tmp_path / "known.toml").write_text(known := tomlkit.dumps({"known": [entry]}))
    arguments = ["--profile=texture", "--time-budget=120", "--out=out", "--write-known-failures=known.toml"]
    environment = os.environ | {"GITHUB_STEP_SUMMARY": "summary.md"}
    with subprocess.Popen([*COMMAND, "certify", TARGET, *arguments], cwd=tmp_path, env=environment) as judge:
        while not (tmp_path / "busy").exists() and judge.poll() is None:
            time.sleep(0.05)
        judge.send_signal(interrupt)
        assert judge.wait(60) == 2
    out = tmp_path / "out"
    [target] = read_fitting(out / "report.json", "report")["targets"]
    assert (report_in(out)["complete"], target["verdict"], target["certified"]) == (False, "not judged", [])
    assert target["calls"] > 0
    assert {path.name for path in out.iterdir() if not path.name.startswith("programs-")} == {
        *REPORTS,
        "reproducers",
    }
    assert badge_in(out) == "incomplete"
    assert cases_in(out)["The"] == ("error", "interrupted, so incomplete")
    assert "<b>Incomplete.</b>" in (out / "index.html").read_text()
    assert "gpuconform: incomplete" in (tmp_path / "summary.md").read_text()
    assert (tmp_path / "known.toml").read_text() == known
    assert "nothing to verify" in refusal(gpuconform("verify", "out", cwd=tmp_path))
