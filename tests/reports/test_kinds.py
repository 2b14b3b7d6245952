"""A certificate says which kinds it covers, and claims none that was not exercised."""

import json
from xml.etree import ElementTree

import pytest

from conformance.files.spec import kinds_for
from tests.reports.targets import RIGHT, certify, refusal, report_in, target_in
from tests.reports.test_versions import NEW_TEXTURE_CLAUSES, built
from tests.support import gpuconform

CACHE_ONLY = """
from backends.gl import ModernglRenderer
from backends.texture import Texture

class Engine:
    Texture = Texture
    moderngl_renderer = ModernglRenderer
"""
# Without `loss`, no program can have it do anything while lost.
NEVER_LOST = """
from backends.targets.moderngl import ModernglTarget

class Engine:
    moderngl_engine = staticmethod(ModernglTarget.moderngl_engine)
    kinds = ("while-lost", "r8unorm")
"""


def run(directory, target, *arguments):
    environment = {"GITHUB_STEP_SUMMARY": "summary.md"}
    return gpuconform("certify", target, "--verbose", *arguments, cwd=directory, env=environment)


@pytest.fixture(scope="module")
def arrays(tmp_path_factory):
    """Two shards of a Texture that opts in to arrays."""
    directory = tmp_path_factory.mktemp("arrays")
    target = built("Arrays are taken, and cubes and 3D textures are not", directory)
    for shard in (1, 2):
        assert (
            run(directory, target, "--profile=texture", f"--shard={shard}/2", f"--out={shard}").returncode
            == 0
        )
    return directory


def merged(arrays, out, uncovered_in=()):
    for shard in (1, 2):
        report = report_in(arrays / str(shard))
        if shard in uncovered_in:
            report["targets"][0]["bindings"][0]["kinds"] |= {"covered": [], "unexercised": ["array"]}
        (out / f"{shard}.json").write_text(json.dumps(report))
    return gpuconform("report", "1.json", "2.json", "--out=.", cwd=out)


def test_a_kind_is_covered_if_any_shard_covered_it(arrays, tmp_path):
    result = merged(arrays, tmp_path, uncovered_in=[1])
    [binding] = target_in(tmp_path)["bindings"]
    lacking = {"cube": "not opted in", "3d": "not opted in"}
    assert binding["kinds"] == {"covered": ["array"], "unexercised": [], "lacking": lacking}
    assert (result.returncode, "certified for texture (covers 2D, array);" in result.stdout) == (0, True)


def test_a_kind_that_no_shard_covered_blocks_the_certificate(arrays, tmp_path):
    result = merged(arrays, tmp_path, uncovered_in=[1, 2])
    assert (result.returncode, target_in(tmp_path)["certified"]) == (2, [])
    assert "it opts in to array, which no program of texture exercised" in result.stdout


def test_a_certificate_that_covers_less_is_a_regression(arrays, passing, tmp_path):
    merged(arrays, tmp_path)
    less, more = gpuconform("diff", tmp_path, passing.out), gpuconform("diff", passing.out, tmp_path)
    assert (less.returncode, "texture on python, array: covered → not covered" in less.stdout) == (1, True)
    assert (more.returncode, "texture on python, array: not covered → covered" in more.stdout) == (0, True)


def test_the_clauses_of_layers_do_not_apply_without_an_opt_in(passing):
    clauses = target_in(passing.out)["clauses"]
    assert {id for id, each in clauses.items() if each["status"] == "not applicable"} == NEW_TEXTURE_CLAUSES


def test_a_dimension_is_read_in_any_case_and_an_unknown_one_is_named(tmp_path):
    result = certify(tmp_path, RIGHT + '    texture_dimensions = ("2D", "Cube")\n', "--clause=TEX-18")
    assert (result.returncode, "dimension cube" in result.stdout) == (1, True)
    message = refusal(certify(tmp_path, RIGHT + '    texture_dimensions = ("cubes",)\n'))
    assert "unknown dimension 'cubes'; did you mean cube?" in message


def test_a_target_written_for_cache_covers_2d_rgba8_only(tmp_path):
    (tmp_path / "mine.py").write_text(CACHE_ONLY)
    result = run(tmp_path, "mine.py:Engine", "--profile=content", "--out=.")
    files = [(tmp_path / name).read_text() for name in ("index.html", "summary.md", "junit.xml", "badge.svg")]
    for text in (result.stdout, *files):
        assert "content (covers 2D RGBA8 only)" in text
    [kinds] = [binding["kinds"] for binding in target_in(tmp_path)["bindings"]]
    assert sorted([*kinds["covered"], *kinds["lacking"]]) == sorted(kinds_for("content"))
    assert "rgba8unorm-srgb" in kinds["covered"]
    assert ("astc-8x5-unorm" in result.stdout, "astc-8x5-unorm" in files[0]) == (False, True)
    covered = ElementTree.parse(tmp_path / "junit.xml").find(".//*[@name='covered by content on moderngl']")
    assert covered.get("value") == ", ".join(["2D RGBA8", *kinds["covered"]])


def test_a_kind_that_no_program_can_exercise_blocks_the_certificate(tmp_path):
    (tmp_path / "mine.py").write_text(NEVER_LOST)
    result = run(tmp_path, "mine.py:Engine", "--rounds=0", "--profile=content", "--out=.")
    target = target_in(tmp_path)
    kinds = target["bindings"][0]["kinds"]
    assert (kinds["covered"], kinds["unexercised"]) == (["r8unorm"], ["while-lost"])
    assert (result.returncode, target["certified"]) == (2, [])
    assert "it opts in to while-lost, which no program of content exercised" in result.stdout
