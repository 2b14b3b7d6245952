"""The least adapters with `draw` and with `show`, with a few lines changed."""

import json

from tests.support import ROOT, gpuconform

STARTERS = ROOT / "conformance/kit/starters"
TARGETS = {
    "mine.mjs": ROOT / "examples/draw.mjs",
    "mine.py:Target": ROOT / "examples/draw.py",
    "shown.mjs": STARTERS / "gpuconform.adapter.mjs",
    "shown.py:Target": STARTERS / "gpuconform_adapter.py",
}
TEXTURE = {"op": "texture", "name": "a", "width": 3, "height": 2}
DRAW, DISPOSE, CLOSE = {"op": "draw", "name": "a"}, {"op": "dispose", "name": "a"}, {"op": "close"}
UPDATE = {"op": "update", "name": "a", "data": 2}
DRAWN = {"profile": "content", "steps": [TEXTURE, DRAW, UPDATE, DRAW]}
CYCLED = {"profile": "lifetime", "steps": [{"op": "repeat", "steps": [TEXTURE, DRAW, DISPOSE]}, CLOSE]}


def write(directory, target, changes):
    text = TARGETS[target].read_text()
    for old, new in changes.items():
        assert text.count(old) == 1, old
        text = text.replace(old, new.replace("$", old))
    (directory / target.partition(":")[0]).write_text(text)


def replay(directory, target, program, *options, env=None):
    """The exit status, and all that was printed on one line."""
    (directory / "program.json").write_text(json.dumps({"format": 1, "program": program}))
    result = gpuconform("replay", "program.json", target, "--timeout=120", *options, cwd=directory, env=env)
    return result.returncode, " ".join((result.stdout + result.stderr).split())


def certify(directory, target, *options):
    result = gpuconform(
        "certify", target, "--rounds=0", "--timeout=120", "--out=out", *options, cwd=directory
    )
    [report] = json.loads((directory / "out/report.json").read_text())["targets"]
    return result, report
