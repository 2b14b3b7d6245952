"""A known leak excuses what it was written for, and no other."""

import re

import pytest

from conformance.files.known_failures import read_entries
from tests.verdicts.starters import CYCLED, certify, replay, write

ENGINES = {
    "mine.mjs": (
        {"const textures = new Set();": "$ (function placeholder() { leak(gl); })();"},
        {"textures.add(texture);": "$ leak(gl);"},
        {
            "export const kinds = [];": """$ function leak(gl) {
                gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
                gl.bufferData(gl.ARRAY_BUFFER, 4, gl.STATIC_DRAW);
            }"""
        },
        ["buffer made in leak < placeholder", "buffer made in leak < create"],
    ),
    "mine.py:Target": (
        {"self.texture = Textures(ctx)": "$; leak(ctx)"},
        {"self.live.add(native)": "$; leak(self.ctx)"},
        {"class Textures:": "def leak(ctx):\n    ctx.buffer(reserve=4)\n\n$"},
        ["buffer made in leak < Engine.__init__", "buffer made in leak < Textures.create"],
    ),
}


@pytest.mark.parametrize("target", ENGINES)
def test_a_second_leak_fails_with_the_first_one_known(tmp_path, target):
    first, second, helper, origins = ENGINES[target]
    known, file = tmp_path / "known.toml", target.partition(":")[0]

    def run(option, changes):
        write(tmp_path, target, helper | changes)
        return certify(tmp_path, target, "--clause=LIFE-2", f"--{option}=known.toml")

    def leaks():
        return [cover.leaks for entry in read_entries(known) for cover in entry.covers]

    result, _ = run("write-known-failures", first)
    assert (leaks(), f"leaked:   {origins[0]} at {file}:" in result.stdout) == ([origins[:1]], True)

    # As the last release wrote it. It is narrowed when the file is written again.
    known.write_text(re.sub(r", leaks = \[.*?\]", "", known.read_text()))
    assert leaks() == [None]
    assert (run("write-known-failures", first)[0].returncode, leaks()) == (0, [origins[:1]])

    result, report = run(
        "known-failures", first | second | {"The least adapter": "$,\n" + "//" * (".mjs" in target)}
    )
    [new] = [each["failure"] for each in report["causes"] if "known" not in each]
    assert (result.returncode, [each.partition(" at ")[0] for each in new["leaked"]]) == (1, origins[1:])
    assert [step["op"] for step in new["program"]["steps"]] == ["texture", "close"]


def test_what_an_unused_engine_leaves_is_another_cause_than_a_leak_that_grows(tmp_path):
    own_storage, each_texture, helper, _ = ENGINES["mine.py:Target"]
    write(tmp_path, "mine.py:Target", helper | own_storage | each_texture)
    _, report = certify(tmp_path, "mine.py:Target", "--profile=lifetime")
    last_steps = {
        cause["clauses"][0]: cause["failure"]["program"]["steps"][-1]["op"] for cause in report["causes"]
    }
    assert last_steps == {"LIFE-1": "repeat", "LIFE-2": "close"}


SAMPLER_CACHES = {
    "mine.mjs": {
        "const textures = new Set();": "$ const samplers = new Map();",
        "textures.add(texture);": "$ samplers.set(gl.createSampler(), performance.now());",
        "gl.useProgram(program);": """$
            for (const [sampler, made] of samplers)
              if (performance.now() - made > KEPT * 1000 && samplers.delete(sampler))
                gl.deleteSampler(sampler);""",
    },
    "mine.py:Target": {
        "import moderngl": "import time\n$",
        "self.color = ctx.renderbuffer((1, 1))": "$; self.samplers = []",
        "self.live.add(native)": "$; self.samplers.append((self.ctx.sampler(), time.monotonic()))",
        "self.framebuffer.use()": """$
        while self.samplers and time.monotonic() - self.samplers[0][1] > KEPT:
            self.samplers.pop(0)[0].release()""",
    },
}


@pytest.mark.parametrize("target", SAMPLER_CACHES)
@pytest.mark.parametrize(("seconds_kept", "status"), [(300, 0), (3000, 1)])
def test_a_cache_may_keep_other_objects_for_some_minutes(tmp_path, target, seconds_kept, status):
    changes = {old: new.replace("KEPT", str(seconds_kept)) for old, new in SAMPLER_CACHES[target].items()}
    write(tmp_path, target, changes)
    actual, output = replay(tmp_path, target, CYCLED)
    assert (actual, "LIFE-6" in output) == (status, bool(status)), output
