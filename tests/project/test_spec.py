"""SPEC.md and the suite describe each other completely, and the examples are true."""

import re
from contextlib import ExitStack, closing

import pytest

from conformance.files.spec import CAPABILITIES, CLAUSES, KINDS, PROFILES, TEXT, VERSION
from conformance.files.vectors import TEST_NAMES
from conformance.judge import plan
from conformance.judge.compare import judge
from conformance.judge.versions import as_vectors_of
from conformance.run.schedule import Schedule
from conformance.workers.session import Session
from conformance.workers.targets import Target
from evidence.faults.variants import RIGHT_VARIANTS
from refmodel import count_call
from tests.formats.schemas import SCHEMAS
from tests.support import ROOT

CLAUSE_ID = r"\b(?:CNT|BYTE|HOOK|TEX|CACHE|FRAME)-\d+(?:\.[a-z]\b)?"
RELEASED = {"CNT": 4, "BYTE": 12, "HOOK": 7, "TEX": 17, "CACHE": 14, "FRAME": 7}
BUILT_IN = ("moderngl", "wgpu", "chromium")
LAYERED = {
    "Cube, array and 3D textures are taken": "layered",
    "The web Texture takes cube, array and 3D textures": "layered-web",
}


@pytest.fixture(scope="module")
def plans():
    return [plan(program) for batch in Schedule(tuple(PROFILES), rounds=1) for program in batch.programs]


@pytest.fixture(scope="module")
def sessions(tmp_path_factory):
    targets = {name: Target(name) for name in BUILT_IN}
    # The built-in Textures are 2D, so variants that opt in run the clauses of layers.
    for variant in RIGHT_VARIANTS:
        if variant.name in LAYERED:
            targets[LAYERED[variant.name]] = variant.build(tmp_path_factory.mktemp("layered"))
    with ExitStack() as stack:
        opened = {name: stack.enter_context(closing(Session(each, 60))) for name, each in targets.items()}
        for session in opened.values():
            session.start()
        yield opened


def test_no_clause_id_is_lost():
    assert {
        f"{area}-{number}" for area, last in RELEASED.items() for number in range(1, last + 1)
    } <= CLAUSES.keys()
    assert len(re.findall(r"^### [A-Z]+-", TEXT, re.M)) == len(CLAUSES)


def test_every_clause_has_a_check_and_every_check_a_clause(plans):
    assert {clause for each in plans for clause in each.exercises} == CLAUSES.keys()
    for each in plans:
        named = {*each.exercises, *(step.clause for step in each.steps)}
        assert {CLAUSES[clause].profile for clause in named} == {each.program["profile"]}


def test_no_source_or_document_names_an_unknown_clause():
    files = [ROOT / "SPEC.md", ROOT / "README.md"]
    files += [
        path for folder in ("refmodel", "conformance", "backends") for path in (ROOT / folder).rglob("*.py")
    ]
    assert {id for path in files for id in re.findall(CLAUSE_ID, path.read_text())} <= CLAUSES.keys()


def test_every_capability_that_a_program_needs_is_listed(plans):
    needed = {need for each in plans for need in each.needs}
    # These only relax an expectation, or change how a step is carried out.
    optional = {"regional-updates", "level-0-filters", "object-counts", "heap-size", "frees-on-close"}
    assert needed | optional == {*CAPABILITIES, *KINDS}


def test_every_test_of_a_rule_is_used_documented_and_in_the_schema(plans):
    assert {
        type(rule.condition)
        for each in plans
        for step in as_vectors_of(each, VERSION).steps
        for rule in step.expectations
    } == TEST_NAMES.keys()
    for name in TEST_NAMES.values():
        assert f"`{name}`" in (ROOT / "docs/vectors.md").read_text()
        assert f'"{name}"' in (SCHEMAS / "vectors.json").read_text()


def test_the_clauses_listed_as_browser_only_are_those_that_python_cannot_reach(plans, sessions):
    bindings = [*sessions["moderngl"].bindings, *sessions["wgpu"].bindings, *sessions["layered"].bindings]
    reached = {
        id for each in plans if any(binding.can_run(each) for binding in bindings) for id in each.exercises
    }
    [sentence] = re.findall(r"Only a browser exercises (.*)", TEXT)
    assert CLAUSES.keys() - reached == set(re.findall(CLAUSE_ID, sentence))


def test_the_fixed_programs_exercise_each_binding_fully_so_no_seed_leaves_a_clause_out(sessions):
    fixed = [plan(program) for batch in Schedule(tuple(PROFILES), rounds=0) for program in batch.programs]
    for binding in (binding for session in sessions.values() for binding in session.bindings):
        excused = {id for name in binding.lacks.keys() & CAPABILITIES for id in CAPABILITIES[name].clauses}
        opted_in = {id for name in KINDS.keys() - binding.lacks for id in KINDS[name].clauses}
        excused |= {id for kind in KINDS.values() for id in kind.clauses} - opted_in
        wanted = {id for id, clause in CLAUSES.items() if clause.profile == binding.profile} - excused
        assert {id for each in fixed if binding.can_run(each) for id in each.exercises} == wanted, binding


def test_every_example_holds_in_the_model_and_on_real_drivers(sessions):
    for clause in CLAUSES.values():
        assert any(clause.id in plan(example.program).exercises for example in clause.examples()), clause.id
        for example in clause.examples():
            assert any(example.results), clause.id
            planned = plan(example.program)
            runs = [
                (each, binding)
                for each in sessions.values()
                for binding in each.bindings
                if binding.can_run(planned)
            ]
            assert runs, clause.id
            for session, binding in runs:
                [observations] = session.observe([(binding, planned.requests)])
                judgement = judge(planned, observations)
                assert not [*judgement.violations, *judgement.unobserved], (clause.id, binding)
                for index, stated in enumerate(example.results):
                    seen = observations[index] | from_the_model(
                        example.program["steps"][index], planned.steps[index], stated
                    )
                    assert {key: seen[key] for key in stated} == stated, (clause.id, binding)


def from_the_model(step, planned, stated):
    if "limits" not in stated:
        return {"payload": count_call(step).payload} if "call" in step else {}
    limits = {}
    # The tightest for a buffer comes last; for a target the first is in instances.
    for clause, condition, *_ in planned.expectations:
        if hasattr(condition, "at_most") and condition.field.name == (
            "draws" if clause == "FRAME-5" else "uploads"
        ):
            limits[condition.resource] = condition.at_most
    return {"limits": {name: limits[name] for name in stated["limits"]}}
