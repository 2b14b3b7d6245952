"""A known leak excuses what it was written for, and no other."""

import re

import pytest

from conformance.files.known_failures import read_entries
from tests.verdicts.starters import certify, write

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
