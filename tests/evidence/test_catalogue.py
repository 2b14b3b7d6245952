"""The catalogue is whole and current, and the real command catches a fault of each profile."""

import json
from collections import defaultdict

import pytest

from backends.texture import Texture
from conformance.browser.launching import open_browser
from conformance.browser.server import serve
from conformance.files.spec import CLAUSES
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import Replacement, loaded_holders
from evidence.faults.variants import FAULTS, RIGHT_VARIANTS
from tests.support import ROOT, gpuconform


def test_every_must_clause_has_a_fault():
    assert {id for id, clause in CLAUSES.items() if clause.level == "MUST"} <= {f.breaks for f in FAULTS}


def test_every_variant_has_a_name_of_its_own():
    names = [variant.name for variant in (*FAULTS, *RIGHT_VARIANTS)]
    assert len(names) == len(set(names))


def test_each_javascript_module_has_just_the_variants_that_its_table_lists():
    listed = defaultdict(list)
    for variant in (*FAULTS, *RIGHT_VARIANTS):
        if variant.language == "JavaScript":
            home = "evidence/faults/independent/" if variant.group == "independent" else ""
            listed[home + variant.module].append(variant.name)
    del listed["evidence/faults/independent/engine.js"]
    with serve({"/": "<!doctype html>", "/root/": ROOT}) as origin, open_browser() as browser:
        page = browser.new_page()
        page.goto(origin)
        names_in = "async (module) => Object.keys((await import(`/root/${module}`)).default)"
        assert {module: page.evaluate(names_in, module) for module in listed} == listed


def test_an_override_of_a_method_that_is_gone_is_refused():
    class Stale(Texture):
        def mark_stale(self): ...

    with pytest.raises(TypeError, match=r"Texture\.mark_stale, which is gone"):
        Catalogue(__name__).fault("TEX-11", "Stale", "python")(Stale)


def test_a_replacement_that_backends_never_refer_to_is_refused():
    with pytest.raises(LookupError, match="nothing in backends/ refers to"):
        Replacement(object(), object()).apply(loaded_holders())


@pytest.mark.parametrize(
    "name",
    [
        "The whole view is counted, not the region",
        "The chain is taken for 4/3 of the base",
        "Only the last region is kept",
        "A region is read from the start of the data",
        "Instance matrices are uploaded in every pass",
    ],
)
def test_the_command_names_the_clause_with_a_few_calls_that_replay(name, tmp_path):
    [fault] = [fault for fault in FAULTS if fault.name == name]
    target = fault.build(tmp_path).label
    run = gpuconform("certify", target, "--profile", fault.profile, "--rounds", "0", cwd=tmp_path)
    assert run.returncode == 1
    assert f"FAILED {fault.breaks} " in run.stdout
    [reproducer] = tmp_path.glob(f"gpuconform-out/**/*{fault.breaks}.json")
    assert len(json.loads(reproducer.read_text())["program"]["steps"]) <= 5
    assert gpuconform("replay", str(reproducer), cwd=tmp_path).returncode == 1
    assert gpuconform("replay", str(reproducer), "moderngl", cwd=tmp_path).returncode == 0
