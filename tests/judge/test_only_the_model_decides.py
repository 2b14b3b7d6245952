"""Outside `refmodel`, no code names a clause, or makes an expectation or a condition."""

import ast
import re

import pytest

from conformance.files.spec import CLAUSES
from tests.support import ROOT

CLAUSE_PREFIX = re.compile(rf"\b({'|'.join({id.partition('-')[0] for id in CLAUSES})})-")
MODEL_ONLY = {"Expectation", "PlannedStep", "Condition"}


def decisions_in(text, suffix):
    """Comments and docstrings may cite a clause."""
    if suffix == ".js":
        code = re.sub(r"/\*.*?\*/|(?<!:)//[^\n]*", "", text, flags=re.S)
        return CLAUSE_PREFIX.findall(code)
    nodes = list(ast.walk(ast.parse(text)))
    docstrings = [node.value for node in nodes if isinstance(node, ast.Expr)]
    strings = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    made = [node.func for node in nodes if isinstance(node, ast.Call)]
    made += [base for node in nodes if isinstance(node, ast.ClassDef) for base in node.bases]
    return [
        *(prefix for string in strings for prefix in CLAUSE_PREFIX.findall(str(string))),
        *MODEL_ONLY.intersection(ast.unparse(each).rpartition(".")[2] for each in made),
    ]


def test_the_suite_and_the_backends_decide_no_clause():
    paths = [path for folder in ("conformance", "backends") for path in (ROOT / folder).rglob("*.[pj][ys]")]
    assert len(paths) > 100
    found = {path.relative_to(ROOT): decisions_in(path.read_text(), path.suffix) for path in paths}
    # The audit judges nothing by a clause: its findings cite the one that explains the waste.
    assert {str(path) for path, each in found.items() if each} == {"conformance/audit/cures.py"}


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        ('if clause == "CACHE-5": pass', ".py"),
        ('clause = f"TEX-{number}"', ".py"),
        ("rules.append(expectations.Expectation(clause, condition, None))", ".py"),
        ("class Close(Condition): pass", ".py"),
        ('if (wrong) fail("FRAME-2");', ".js"),
    ],
)
def test_a_decision_is_noticed(text, suffix):
    assert decisions_in(text, suffix)
