"""The pages on real engines say what the catalogue and the known failures say."""

import json
from contextlib import closing

import pytest

from conformance.files.known_failures import Cover, Entry
from conformance.files.report import BindingRecord, Cause, Failure, Kinds, KnownEntry, TargetResult
from conformance.files.spec import CLAUSES, ENGINE_PROFILES, KINDS
from conformance.generate import corpus, enumerated
from conformance.judge import plan
from conformance.run.known_failures import KnownFailures, read_known_failures
from conformance.workers.session import Session
from conformance.workers.targets import Target
from evidence.engines import matrix
from evidence.engines.firefox import differences, unexplained
from evidence.engines.kinds import PLAIN, standing_of
from evidence.engines.libraries import defects_named_in, libraries
from evidence.engines.runs import ENGINES, KNOWN_FAILURES, RUNS
from tests.support import ROOT

DEFECTS = {defect.id: defect for library in libraries() for defect in library.defect}
FILES = sorted(KNOWN_FAILURES.iterdir())


@pytest.mark.parametrize(
    ("page", "part"),
    [
        ("README.md", "headline"),
        ("evidence/engines/defects.md", "defects"),
        ("evidence/engines/README.md", "hunts"),
    ],
)
def test_a_page_is_as_the_catalogue_makes_it(page, part):
    assert matrix.filled(ROOT / page, part) == list(getattr(matrix, part)())


def test_the_matrix_has_every_engine_and_only_defects_of_the_catalogue():
    lines = matrix.filled(ROOT / "evidence/engines/README.md", "matrix")
    assert sum(line.startswith("### ") for line in lines) == len(ENGINES)
    linked = {part.partition(")")[0] for line in lines for part in line.split("defects.md#")[1:]}
    assert linked
    assert linked <= DEFECTS.keys()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_known_failure_names_its_defect_unless_it_is_one_of_design(path):
    assert path.stem in RUNS
    for known in read_known_failures(path):
        may_be_design = CLAUSES[known.clause].profile not in ENGINE_PROFILES
        assert known.reason.startswith(("Defect: ", *["By design: "] * may_be_design))
        named = defects_named_in(known.reason)
        assert len(named) == known.reason.count("Defect: ")
        assert [each for each in named if RUNS[path.stem].target not in DEFECTS[each].targets] == []


@pytest.mark.parametrize(
    ("defect", "kind"),
    [("babylon-update-lost-on-restore", "loss"), ("babylon-mip-level-ignored", "supplied-mips")],
)
def test_a_default_run_finds_a_babylon_defect_with_no_hint_in_the_corpus(defect, kind, monkeypatch):
    monkeypatch.chdir(ROOT)
    hints = [each for each in corpus() if each["profile"] == "content" and kind in plan(each).needs]
    assert [each for each in hints if '"update"' in json.dumps(each)] == []
    plans = [each for each in map(plan, enumerated.programs("content")) if each.needs == {kind}]
    with closing(Session(Target("babylon-webgl"), timeout=120)) as session:
        session.start()
        known = KnownFailures(read_known_failures(KNOWN_FAILURES / "babylon-webgl.toml"), session)
        outcomes = (session.run(session.bindings[0], each) for each in plans)
        found = (known(each.plan.program, each.judgement.every_violation) for each in outcomes)
        assert any(defect in entry.reason for excuses in found for excuse in excuses for entry in excuse)


def result_with(**needs_by_defect):
    offered = ["cube", "r8unorm", "loss", "while-lost"]
    lacking = {each: "no" for each in KINDS if each not in offered}
    kinds = Kinds(covered=offered, unexercised=[], lacking=lacking)
    failure = Failure.model_construct(program={"profile": "content"})
    causes = [
        Cause.model_construct(failure=failure, needs=needs, known=f"Defect: It fails. ({name}.js)")
        for name, needs in needs_by_defect.items()
    ]
    binding = BindingRecord(profile="content", api="webgl", driver="", lacks={}, kinds=kinds)
    return TargetResult.model_construct(bindings=[binding], causes=causes)


def run_of(*causes):
    result = result_with()
    result.target, result.causes = "pixi-webgl", list(causes)
    return result


def cause_of(actual, known=None):
    failure = Failure.model_construct(actual=actual)
    return Cause.model_construct(clauses=["CONT-13"], failure=failure, known=known, needs=[[]])


def test_each_difference_between_the_browsers_needs_an_explanation_and_each_explanation_a_difference():
    reworded, known = cause_of("style is null"), cause_of("wrong", "Defect: It fails. (a.js)")
    assert list(unexplained(run_of(known), run_of(known, reworded))) == []
    assert list(unexplained(run_of(known), run_of(cause_of("new")))) == [
        "only Firefox fails CONT-13: new",
        "no cause says style is null",
        "only Chromium shows a",
    ]


def test_the_explanations_name_only_defects_of_their_engines():
    named = [(name, id) for name in ENGINES for each in differences(name) for id in each.defects + each.hides]
    assert named
    assert [(name, id) for name, id in named if name not in DEFECTS[id].targets] == []


def test_every_kind_that_a_failure_needs_is_taken_out():
    standing = standing_of(result_with(a=[["loss"]], b=[["r8unorm", "loss"]]), "content")
    assert standing.clear == [PLAIN, "cube"]
    assert standing.blocked == {"r8unorm": ["b"], "loss": ["a", "b"], "while-lost": ["a", "b"]}


@pytest.mark.parametrize(
    ("when", "clear"),
    [
        (
            ["is.format=r8unorm", "update.region.height>99", 'says "no"'],
            [PLAIN, "cube", "loss", "while-lost"],
        ),
        (["op=restore"], [PLAIN, "cube", "r8unorm"]),
        (["update.region"], []),
    ],
)
def test_what_a_known_failure_covers_is_taken_out_though_it_did_not_fail(when, clear):
    result, covers = result_with(), [Cover(clause="CONT-13", field="error", when=when)]
    reproducer = '{"profile": "lifetime", "steps": [{"op": "close"}]}'
    entry = Entry(clause="LIFE-5", reason="Defect: It fails. (a.js)", covers=covers, reproducer=reproducer)
    result.entries = [KnownEntry(entry=entry, stale=False)]
    assert standing_of(result, "content").clear == clear


def test_a_defect_of_plain_textures_leaves_no_kind_clear():
    standing = standing_of(result_with(a=[[]], b=[["cube"]]), "content")
    assert (standing.clear, standing.blocked) == ([], {PLAIN: ["a"], "cube": ["b"]})


def test_the_matrix_certifies_nothing():
    assert "certif" not in " ".join(matrix.filled(ROOT / "evidence/engines/README.md", "matrix")).lower()
