"""One fault is one cause, two faults are two, and a known failure excuses only its own."""

import json
import re
import shlex
import tomllib
from xml.etree import ElementTree

import pytest

from conformance.reports.narration import narrated
from tests.formats.schemas import fitting, read_fitting
from tests.reports.targets import RIGHT, STALE_TEXELS, TARGET, WRONG_ID, certify, refusal, target_in
from tests.support import gpuconform

READ, WRITE = "--known-failures=known.toml", "--write-known-failures=known.toml"
COUNTERS = """
from backends import counters
from backends.counters import wgpu

measure, block_height = wgpu._write_texture, wgpu._block_height

class Mine:
    wrap_wgpu = staticmethod(counters.wrap_wgpu)
    read_counters = staticmethod(counters.read_counters)
"""
# Both miscount writeTexture.
EMPTY_COPY = """
def _write_texture(destination, data, data_layout, size):
    return measure(destination, data, data_layout, size) or (data_layout.get("bytes_per_row") or 0)
wgpu._write_texture = _write_texture
"""
COMPRESSED_ROWS = "wgpu._block_height = lambda format: 1\n"
NO_MIPS = "    byte_length = property(lambda self: super().byte_length and 4 * self.width * self.height)\n"


def certify_counters(directory, faults, *arguments):
    (directory / "mine.py").write_text(COUNTERS + faults)
    options = ("--clause=BYTE-7", "--rounds=3", "--out=out")
    return gpuconform("certify", "mine.py:Mine", *options, *arguments, cwd=directory)


def replay(directory, cause, *target):
    return gpuconform("replay", f"out/{cause['reproducer']}", *target, cwd=directory).returncode


def test_a_fault_that_fails_several_clauses_and_profiles_is_one_cause(tmp_path):
    (tmp_path / "mine.py").write_text(STALE_TEXELS)
    arguments = ("mine.py:Engine", "--profile=texture", "--profile=cache", "--rounds=2", "--out=out")
    result = gpuconform("certify", *arguments, cwd=tmp_path)
    target = read_fitting(tmp_path / "out/report.json", "report")["targets"][0]
    [cause] = target["causes"]
    assert {*cause["clauses"]} == {id for id, each in target["clauses"].items() if "failure" in each}
    assert {"TEX-12", "CACHE-3", "CACHE-7"} <= {*cause["clauses"]}
    assert all(f"FAILED {id} " in result.stdout for id in cause["clauses"])
    assert "not conformant, 1 cause;" in result.stdout
    assert (replay(tmp_path, cause), replay(tmp_path, cause, "moderngl")) == (1, 0)


def test_an_empty_copy_does_not_hide_a_miscount_of_compressed_rows(tmp_path):
    certify_counters(tmp_path, EMPTY_COPY + COMPRESSED_ROWS)
    real, corner = target_in(tmp_path / "out")["causes"]
    assert real["clauses"] == corner["clauses"] == ["BYTE-7"]
    assert (real["failure"]["expected"] != "0", corner["failure"]["expected"]) == (True, "0")
    (tmp_path / "mine.py").write_text(COUNTERS + COMPRESSED_ROWS)
    assert replay(tmp_path, real) == 1
    (tmp_path / "mine.py").write_text(COUNTERS + EMPTY_COPY)
    assert (replay(tmp_path, real), replay(tmp_path, corner)) == (0, 1)


@pytest.mark.parametrize(
    ("old", "new"), [(EMPTY_COPY, COMPRESSED_ROWS), (COMPRESSED_ROWS, EMPTY_COPY)], ids=range(2)
)
def test_a_new_defect_under_the_clause_of_a_known_one_fails_the_run(tmp_path, old, new):
    certify_counters(tmp_path, old, WRITE)
    known = fitting(tomllib.loads((tmp_path / "known.toml").read_text()), "known-failures")
    assert (known["format"], len(known["known"])) == (2, 1)
    assert certify_counters(tmp_path, old, READ, "--seed=4").returncode == 0
    assert certify_counters(tmp_path, old + new, READ).returncode == 1
    target = target_in(tmp_path / "out")
    assert ["known" in cause for cause in target["causes"]] == [False, True]
    assert "known" not in target["clauses"]["BYTE-7"]


def test_diff_tells_the_causes_of_one_clause_apart(tmp_path):
    for out, faults, seed in [("both", EMPTY_COPY, 0), ("one", "", 0), ("elsewhere", "", 4)]:
        certify_counters(tmp_path, COMPRESSED_ROWS + faults, f"--out={out}", f"--seed={seed}")
    [empty] = [each for each in target_in(tmp_path / "both")["causes"] if each["failure"]["expected"] == "0"]
    steps = [narrated(each) for each in empty["failure"]["program"]["steps"]]

    def diff(old, new):
        result = gpuconform("diff", old, new, cwd=tmp_path)
        sections = dict(re.findall(r"^(\S[^:]*):(.*\n(?:  .*\n)*)", result.stdout, re.M))
        counts = {name: text.count("BYTE-7: bytes are miscounted") for name, text in sections.items()}
        [with_steps] = [name for name, text in sections.items() if all(each in text for each in steps)]
        return result.returncode, {name: count for name, count in counts.items() if count}, with_steps

    assert diff("both", "one") == (0, {"Fixes": 1, "Unchanged": 1}, "Fixes")
    assert diff("one", "both") == (1, {"Regressions": 1, "Unchanged": 1}, "Regressions")
    untried = "Not seen, but perhaps not tried"
    assert diff("both", "elsewhere") == (0, {"Unchanged": 1, untried: 1}, untried)


def test_an_entry_of_format_1_covers_its_clause_and_says_how_to_tighten_it(tmp_path):
    entry = "[[known]]\nclause = 'BYTE-7'\ntarget = 'mine.py:Mine'\nreason = 'Ticket 7'\n"
    (tmp_path / "known.toml").write_text(f"format = 1\n{entry}")
    result = certify_counters(tmp_path, EMPTY_COPY + COMPRESSED_ROWS, READ)
    assert (result.returncode, "--write-known-failures" in result.stdout) == (0, True)

    certify_counters(tmp_path, EMPTY_COPY, WRITE)
    [entry] = tomllib.loads((tmp_path / "known.toml").read_text())["known"]
    assert (entry["reason"], bool(entry["covers"])) == ("Ticket 7", True)
    result = certify_counters(tmp_path, EMPTY_COPY + COMPRESSED_ROWS, READ)
    assert (result.returncode, "--write-known-failures" in result.stdout) == (1, False)


def test_a_stale_entry_excuses_nothing(tmp_path):
    certify(tmp_path, RIGHT + NO_MIPS, WRITE)
    text = (tmp_path / "known.toml").read_text()
    (tmp_path / "known.toml").write_text(text.replace('"mipmaps": true', '"mipmaps": false'))
    result = certify(tmp_path, RIGHT + NO_MIPS, READ)
    assert (result.returncode, "FAILED TEX-6" in result.stdout) == (1, True)


def test_an_entry_with_covers_needs_a_reproducer(tmp_path):
    entry = "clause = 'TEX-1'\nreason = 'why'\ncovers = [{ Clause = 'tex-1', field = 'id', when = [] }]"
    (tmp_path / "known.toml").write_text(f"format = 2\n[[known]]\n{entry}")
    assert "known.toml: entry 1: it needs a reproducer" in refusal(certify(tmp_path, WRONG_ID, READ))


def test_every_form_tells_the_causes_with_wrong_memory_before_a_wrong_id(tmp_path):
    result = certify(tmp_path, WRONG_ID + NO_MIPS, env={"GITHUB_STEP_SUMMARY": "summary.md"})
    names = ["Cause 1: memory is misreported", "Cause 2: the wrong id is reported"]
    junit = ElementTree.parse(tmp_path / "out/junit.xml")
    page, summary = ((tmp_path / name).read_text() for name in ("out/index.html", "summary.md"))
    for text in (
        result.stdout,
        page,
        summary,
        " ".join(each.get("value") for each in junit.iter("property")),
    ):
        assert list(dict.fromkeys(re.findall("|".join(names), text))) == names
    assert names[1] in junit.find(".//failure").get("message")


def test_the_replay_command_has_a_relative_path_wherever_the_reports_go(tmp_path):
    result = certify(tmp_path, WRONG_ID, "--out", tmp_path / "out")
    [command] = re.findall(r"replay: +gpuconform (.*)", result.stdout)
    assert shlex.split(command)[1].startswith("out/reproducers/")


FLAG = """
    saw_nearest = False
    def __init__(self, source):
        self.extra = 4 * Texture.saw_nearest
        super().__init__(source)
        Texture.saw_nearest |= self.filter == "nearest"
    byte_length = property(lambda self: super().byte_length and super().byte_length + self.extra)
"""
AFTER_CLOSE = """
from backends.targets.moderngl import ModernglTarget
from backends.gl import ModernglRenderer

class Renderer(ModernglRenderer):
    has_closed = False
    def dispose(self):
        Renderer.has_closed = True
    def render(self, scene, passes):
        if Renderer.has_closed:
            self._frames._versions.clear()
        return super().render(scene, passes)

class Mine(ModernglTarget):
    moderngl_renderer = Renderer
"""


def test_a_flag_of_the_process_keeps_the_step_that_sets_it(tmp_path):
    result = certify(tmp_path, RIGHT + FLAG)
    target = target_in(tmp_path / "out")
    [cause] = target["causes"]
    setting, failing = cause["failure"]["program"]["steps"]
    assert (setting["source"]["filter"], failing["op"], "Flaky" in result.stdout) == (
        "nearest",
        "create",
        False,
    )
    files = list(tmp_path.glob("out/reproducers/*.json"))
    assert [gpuconform("replay", file, cwd=tmp_path).returncode for file in files] == [1] * len(
        cause["clauses"]
    )


def test_what_only_an_earlier_program_can_do_is_kept_in_the_reproducer_and_the_entry(tmp_path):
    (tmp_path / "mine.py").write_text(AFTER_CLOSE)
    arguments = ("certify", "mine.py:Mine", "--clause=FRAME-2", "--rounds=0", "--out=out")
    gpuconform(*arguments, WRITE, cwd=tmp_path)
    [cause] = target_in(tmp_path / "out")["causes"]
    [earlier] = read_fitting(tmp_path / "out" / cause["reproducer"], "reproducer")["before"]
    assert ({step["op"] for step in earlier["steps"]}, len(earlier["steps"]) <= 3) == (
        {"scene", "frame"},
        True,
    )
    assert (replay(tmp_path, cause), replay(tmp_path, cause, "moderngl")) == (1, 0)
    assert gpuconform(*arguments, READ, cwd=tmp_path).returncode == 0


def test_a_flaky_failure_has_its_rate_and_its_entry_is_never_stale(tmp_path):
    flaky = (
        "import random\n"
        + RIGHT
        + "    id = property(lambda self: super().id + 'x' * (random.random() < 0.3))\n"
    )
    result = certify(tmp_path, flaky, WRITE)
    failure = target_in(tmp_path / "out")["causes"][0]["failure"]
    failures, runs = failure["flaky"]["failures"], failure["flaky"]["runs"]
    assert (failure["confirmed"], 0 < failures < runs) == (False, True)
    assert f"Flaky: it failed in {failures} of {runs} runs" in result.stdout
    assert (
        tomllib.loads((tmp_path / "known.toml").read_text())["known"][0]["flaky"] == f"{failures} of {runs}"
    )
    assert certify(tmp_path, RIGHT, READ, "--rounds=10").returncode == 0
    assert target_in(tmp_path / "out")["certified"] == []


def test_a_whole_number_may_be_edited_into_a_float(tmp_path):
    step = {"op": "create", "texture": "a", "source": {"width": 3.0, "height": 1, "data": 1}}
    (tmp_path / "mine.py").write_text(RIGHT)
    (tmp_path / "r.json").write_text(
        json.dumps({"format": 1, "program": {"profile": "texture", "steps": [step]}})
    )
    assert gpuconform("replay", "r.json", TARGET, cwd=tmp_path).returncode == 0
