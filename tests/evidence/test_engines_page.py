"""docs/engines.md says what the known-failures files say."""

import re

import pytest

from conformance.files.versions import clauses_of
from conformance.run.known_failures import read_known_failures
from evidence.engines.runs import KNOWN_FAILURES, RUNS
from tests.support import ROOT

ENGINES = ("three-webgl", "three-webgpu", "pixi-webgl", "pixi-webgpu", "pygfx")
PAGE = (ROOT / "docs/engines.md").read_text(encoding="utf-8")
FILES = sorted(KNOWN_FAILURES.iterdir())


def cell(engine, clause):
    reasons = {each.clause: each.reason for each in read_known_failures(KNOWN_FAILURES / f"{engine}.toml")}
    if clause not in reasons:
        return "passes"
    return "**defect**" if "Defect:" in reasons[clause] else "design"


def test_the_matrix_has_each_clause_as_it_is_known():
    rows = re.findall(r"^\| ((?:CACHE|FRAME)-\S+)[^|]* \| (.*) \|$", PAGE, re.MULTILINE)
    clauses = [id for id, clause in clauses_of("1.0").items() if clause.profile in ("cache", "frame")]
    assert rows == [(id, " | ".join(cell(engine, id) for engine in ENGINES)) for id in clauses]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_known_failure_is_by_design_or_names_the_reproducer_of_its_defect(path):
    assert path.stem in RUNS
    for known in read_known_failures(path):
        assert known.reason.startswith(("Defect: ", "By design: "))
        named = re.findall(r"\((\S+\.(?:js|py))\)", known.reason)
        assert len(named) == known.reason.count("Defect: ")
        assert all((KNOWN_FAILURES.with_name("defects") / name).is_file() for name in named)
