"""A sample of each stored format still reads, and a damaged one is refused with the cause.

The samples are never regenerated: a new version of a format gets a new one beside them.
"""

import gzip
import json
import shutil

import pytest

from conformance.files.reading import MAX_TOML_BYTES
from conformance.files.reproducers import MAX_REPRODUCER_BYTES
from conformance.reports.programs import MAX_LINE_BYTES
from conformance.reports.store import MAX_REPORT_BYTES
from tests.reports.targets import RARELY_WRONG, RIGHT, SAMPLES, WRONG_ID, cases_in, refusal, target_in
from tests.support import gpuconform

[RECORD] = [f"report-1/{path.name}" for path in SAMPLES.glob("report-1/programs-*")]
# For each file, a command that reads it, and its limit.
READERS = {
    "report-1/report.json": (["report", "report-1"], MAX_REPORT_BYTES),
    RECORD: (["verify", "report-1"], MAX_LINE_BYTES),
    "reproducer-1.json": (["replay", "reproducer-1.json"], MAX_REPRODUCER_BYTES),
    "known-failures-1.toml": (["certify"], MAX_TOML_BYTES),
    "pyproject.toml": (["certify"], MAX_TOML_BYTES),
}


@pytest.fixture
def project(tmp_path):
    """With the target that the samples were made from."""
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "settings-1.toml").rename(tmp_path / "pyproject.toml")
    (tmp_path / "mine.py").write_text(RARELY_WRONG + WRONG_ID.removeprefix(RIGHT))
    return tmp_path


def test_a_report_of_format_1_renders_and_verifies(project):
    assert gpuconform("report", "report-1", "--out=.", cwd=project).returncode == 1
    assert {id: case and case[0] for id, case in cases_in(project).items()} == {
        "TEX-1": "failure",
        "TEX-5": "skipped",
        "TEX-6": None,
    }
    assert "The report holds" in gpuconform("verify", "report-1", cwd=project).stdout


def test_a_report_whose_whole_numbers_have_gained_a_point_still_merges(project):
    report = json.loads((project / "report-1/report.json").read_text(), parse_int=float)
    (project / "floats.json").write_text(json.dumps(report))
    assert "FAILED TEX-1" in gpuconform("report", "floats.json", cwd=project).stdout


def test_a_reproducer_of_format_1_replays(project):
    result = gpuconform("replay", "reproducer-1.json", cwd=project)
    assert (result.returncode, "FAILED TEX-1" in result.stdout) == (1, True)


def test_settings_and_known_failures_of_format_1_apply(project):
    (project / "mine.py").write_text(RARELY_WRONG)
    assert gpuconform("certify", cwd=project).returncode == 0
    assert target_in(project / "reports")["clauses"]["TEX-5"]["known"]["fails"]


def damaged(name, content, damage):
    """The file's new content, and the cause that must be named."""
    is_toml, limit = name.endswith(".toml"), READERS[name][1]
    return {
        "truncated": lambda: (
            content[: content.rindex(b'"', 0, 99)],
            f"not valid {'TOML' if is_toml else 'JSON'}",
        ),
        "oversized": lambda: (b" " * limit + content, f"larger than the limit of {limit >> 20} MiB"),
        "nested": lambda: (b"a = " * is_toml + b"[" * 100_000, "nested deeper than the limit of 32 levels"),
        "newer": lambda: (content.replace(b"1", b"3", 1), "format 3 is newer than this gpuconform reads"),
    }[damage]()


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        (name, damage)
        for name in READERS
        for damage in ("truncated", "oversized", "nested", "newer")
        # Settings have no version: a newer one is an unknown key.
        if (name, damage) != ("pyproject.toml", "newer")
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(project, name, damage):
    with (gzip.open if name == RECORD else open)(project / name, "rb") as file:
        content, cause = damaged(name, file.read(), damage)
    (project / name).write_bytes(gzip.compress(content) if name == RECORD else content)
    message = refusal(gpuconform(*READERS[name][0], cwd=project))
    assert (name in message, cause in message, len(message) < 400) == (True, True, True), message


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (RECORD, (SAMPLES / RECORD).read_bytes()[:-99], "not a readable record of programs"),
        ("known-failures-1.toml", b"a." * 400_000 + b"a = 1", "nested deeper"),
        ("known-failures-1.toml", "format = 1".encode("utf-16"), "not UTF-8 text"),
        (
            "reproducer-1.json",
            b'{"format": 1, "program": {"profile": "cache", "steps": [{}]}}',
            "step 1: 'op'",
        ),
        ("report-1/report.json", (SAMPLES / "reproducer-1.json").read_bytes(), "the report schema"),
    ],
    ids=["cut archive", "endless key", "utf-16", "bad step", "another kind"],
)
def test_other_damage_is_refused_with_the_cause(project, name, content, cause):
    (project / name).write_bytes(content)
    assert cause in refusal(gpuconform(*READERS[name][0], cwd=project))


def test_a_report_with_a_clause_of_a_later_specification_asks_for_an_upgrade(project):
    report = json.loads((project / "report-1/report.json").read_text())
    clauses = report["targets"][0]["clauses"]
    clauses["TEX-99"] = clauses["TEX-6"]
    (project / "later.json").write_text(json.dumps(report))
    assert "'TEX-99' is not in this gpuconform's" in refusal(
        gpuconform("diff", "report-1", "later.json", cwd=project)
    )
