"""The schemas follow the records, and a document that fits neither is refused with its place."""

import json
import subprocess
import sys
from functools import reduce
from operator import getitem

import pytest

from conformance.files.records import validated
from conformance.files.report import Report
from conformance.files.schemas import schemas
from conformance.messages.errors import CannotJudge
from conformance.reports.programs import RecordedPrograms
from conformance.run.schedule import Batch, digest_of, program_log_in
from tests.formats.schemas import SCHEMAS, validator
from tests.reports.targets import RARE_PROGRAM, SAMPLES, report_in

FAILURE = ("clauses", "CACHE-3", "failure")


@pytest.mark.parametrize("name", schemas())
def test_the_published_schema_is_up_to_date(name):
    advice = "run `python -m conformance.files.schemas docs/schemas`"
    assert json.loads((SCHEMAS / name).read_text()) == json.loads(schemas()[name]), advice


@pytest.mark.parametrize(
    ("path", "value", "cause", "is_in_schema"),
    [
        (("calls",), 1.5, "calls: 1.5 should be a valid integer", True),
        (("complete",), "yes", "complete: 'yes' should be a valid boolean", True),
        (("run",), [], "run: [] should be an object", True),
        (("run",), {}, "run.spec: it is missing", True),
        (("problems",), [""] * 1001, "problems: longer than the limit of 1,000", True),
        (("bindings", 0, "api"), "x" * 101, "bindings[0].api: longer than the limit of 100", True),
        (("bindings", 0, "lacks"), {"webgl1": ""}, "lacks.webgl1: '' is too short", True),
        ((*FAILURE, "program", "steps"), [{}] * 5001, "steps: longer than the limit of 5,000", True),
        ((*FAILURE, "images", "actual"), "0000000G", "actual: '0000000G' should match pattern", True),
        (("clauses", "TEX-1", "stale"), True, "TEX-1: it needs both `known` and `stale`", True),
        ((*FAILURE, "images", "width"), 977, "images: the pictures do not fit their width", False),
        (("shard",), [4, 3], ": there is no shard 4/3", False),
    ],
    ids=range(12),
)
def test_a_bad_value_in_a_report_is_refused_with_its_place(path, value, cause, is_in_schema):
    report = report_in(SAMPLES / "engine-1/report")
    reduce(getitem, path[:-1], report["targets"][0])[path[-1]] = value
    with pytest.raises(
        CannotJudge, match=r"^mine: does not fit the report schema at \$\.targets\[0\]"
    ) as error:
        validated(report, Report, "mine")
    assert cause in str(error.value)
    assert validator("report").is_valid(report) != is_in_schema


def test_a_record_of_programs_keeps_their_origins_and_their_digest(tmp_path):
    reordered = {"steps": RARE_PROGRAM["steps"], "note": None, "profile": "texture"}
    batches = [
        Batch([reordered] * count, origin) for count, origin in enumerate(("fixed", "machines", "sampler"), 1)
    ]
    with program_log_in(tmp_path) as log:
        for batch in batches:
            log.add(batch)
    [record] = map(RecordedPrograms, tmp_path.iterdir())
    assert (list(record), digest_of(record)) == (batches, log.digest)
    assert (log.origins, log.rounds) == ({"fixed": 1, "machines": 2, "sampler": 3}, 1)


@pytest.mark.parametrize(
    "modules",
    [
        "conformance.harness.worker, conformance.harness.python",
        "conformance.audit",
        "gpuconform.pytest_plugin",
    ],
)
def test_what_runs_beside_a_users_code_starts_without_pydantic(modules):
    script = f"import sys, {modules}; print('pydantic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
