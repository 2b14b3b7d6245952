"""A failure is put on the step and the clause that it belongs to, and what is not seen does not pass."""

import pytest

from evidence.faults.variants import FAULTS
from tests.reports.targets import RIGHT, badge_in, cases_in, certify, target_in
from tests.support import gpuconform

LOSES_EMPTY_BUFFERS = """
from backends import counters

class Mine:
    lost = 0
    def wrap_moderngl(self, ctx):
        counters.wrap_moderngl(ctx)
        counted = ctx.buffer
        def buffer(*args, **kwargs):
            before = counters.read_counters()["gpu.uploadBytes"]
            try:
                return counted(*args, **kwargs)
            finally:
                Mine.lost += counters.read_counters()["gpu.uploadBytes"] - before > 1000
        ctx.buffer = buffer
    def read_counters(self):
        found = counters.read_counters()
        return found | {"gpu.uploadBytes": found["gpu.uploadBytes"] - Mine.lost}
"""
RAISES = """
import os
from backends.gl import ModernglRenderer
from backends.targets.moderngl import ModernglTarget

class Renderer(ModernglRenderer):
    def use(self, texture):
        if not texture.disposed and texture.wrap == "repeat":
            raise OSError("unrelated")
        return super().use(texture)
    def render(self, scene, passes):
        if len(passes) > 1:
            raise OSError("unrelated")
        return super().render(scene, passes)

class Mine(ModernglTarget):
    moderngl_renderer = Renderer
"""


def failed(directory):
    return {id for id, each in target_in(directory / "out")["clauses"].items() if "failure" in each}


def certify_mine(directory, source, *arguments):
    (directory / "mine.py").write_text(source)
    return gpuconform("certify", "mine.py:Mine", "--rounds=0", "--out=out", *arguments, cwd=directory)


def test_totals_that_part_are_blamed_on_the_call_that_parted_them(tmp_path):
    certify_mine(tmp_path, LOSES_EMPTY_BUFFERS, "--clause=CNT-1")
    [cause] = target_in(tmp_path / "out")["causes"]
    [call] = cause["failure"]["program"]["steps"]
    assert call["call"] == "bufferData"
    assert gpuconform("replay", f"out/{cause['reproducer']}", cwd=tmp_path).returncode == 1


def test_an_error_that_has_nothing_to_do_with_anisotropy_or_buffers_spares_their_clauses(tmp_path):
    certify_mine(tmp_path, RAISES, "--profile=cache", "--profile=frame")
    assert {"CACHE-1", "FRAME-8"} <= failed(tmp_path)
    assert not {"CACHE-9", "FRAME-2"} & failed(tmp_path)


def test_under_1_0_an_error_in_a_frame_stays_with_the_clause_that_it_had(tmp_path):
    certify_mine(tmp_path, RAISES, "--profile=frame", "--spec=1.0")
    assert failed(tmp_path) == {"FRAME-2"}


def test_a_crash_while_the_harness_disposes_of_a_texture_is_blamed_on_dispose(tmp_path):
    certify(tmp_path, "import os\n" + RIGHT + "    def dispose(self): os._exit(3)\n")
    [cause] = target_in(tmp_path / "out")["causes"]
    assert (failed(tmp_path), cause["failure"]["program"]["steps"][-1]["op"]) == ({"TEX-14"}, "dispose")


def test_a_crash_while_a_renderer_is_closed_fails_no_clause_and_passes_none(tmp_path):
    source = RAISES.replace("    def use(", "    def dispose(self): os._exit(3)\n    def use(")
    result = certify_mine(tmp_path, source, "--clause=FRAME-3")
    assert (result.returncode, failed(tmp_path)) == (2, set())
    assert "while it was being closed" in " ".join(result.stdout.split())


@pytest.mark.parametrize("shard", ["1/1", "1/2"])
def test_what_was_not_observed_is_named_and_is_no_pass(tmp_path, shard):
    [fault] = [each for each in FAULTS if each.name == "Whole buffers are written beneath moderngl's classes"]
    arguments = (fault.build(tmp_path).label, "--profile=frame", f"--shard={shard}", "--out=out")
    result = gpuconform("certify", *arguments, cwd=tmp_path)
    assert (result.returncode, target_in(tmp_path / "out")["certified"]) == (2, [])
    tag, message = cases_in(tmp_path / "out")["FRAME-2"]
    assert (tag, "not observed" in message, badge_in(tmp_path / "out")) == ("error", True, "not judged")
