"""count, explain, doctor, vectors, and how targets are named."""

import json
import shutil

import pytest

from tests.formats.schemas import read_fitting
from tests.support import ROOT, gpuconform

ARGS = ["TEXTURE_2D", 0, 0, 3, 5, 1, "RGBA", "FLOAT", {"$": "Float32Array", "length": 99}]
ROW = json.dumps({"call": "texSubImage2D", "args": ARGS, "note": 1})
ROW_COUNT = {"bytes": 80, "payload": 80, "kind": "texture", "clause": "BYTE-4"}
QUICK = ("--profile", "texture", "--rounds", "0")


def test_count_reads_a_file_as_people_save_it(tmp_path):
    shouted = (
        ROW.replace("texSubImage2D", "TEXSUBIMAGE2D")
        .replace('"RGBA"', '"gl.rgba"')
        .replace("Float32", "float32")
    )
    (tmp_path / "calls.jsonl").write_bytes(f"\ufeff{ROW}\r\n\r\n  {shouted}  ".encode())
    result = gpuconform("count", tmp_path / "calls.jsonl", "--json")
    assert (result.returncode, [json.loads(line) for line in result.stdout.splitlines()]) == (
        0,
        [ROW_COUNT] * 2,
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (ROW[:-9], "not valid JSON"),
        ("[]", 'an object with "call" and "args"'),
        (ROW.replace("texSubImage2D", "texSubImage"), "unknown entry point 'texSubImage'; did you mean"),
        (ROW.replace("FLOAT", "FLAOT"), "args[7]: unknown GL enum 'FLAOT'; did you mean FLOAT?"),
        (ROW.replace("99", "-1"), 'args[8]: Float32Array needs a "length"'),
        ("[" * 100_000, "nested deeper"),
    ],
    ids=range(6),
)
def test_count_names_a_bad_line_and_counts_the_rest(line, cause):
    result = gpuconform("count", "-", input=f"{ROW}\n{line}\n{ROW}\n")
    assert result.returncode == 2
    assert "line 2" in result.stderr
    assert cause in result.stderr
    assert result.stdout.splitlines() == ["bytes 80  payload 80  kind texture  clause BYTE-4"] * 2


def test_count_refuses_a_line_past_the_limit():
    result = gpuconform("count", "-", input="x" * (2 << 20))
    assert (result.returncode, "line 1: longer than the limit" in result.stderr) == (2, True)


def test_explain_prints_a_clause_in_any_letter_case_and_suggests_one():
    assert '"byteLength": 72' in gpuconform("explain", "tex-6").stdout
    result = gpuconform("explain", "CAHCE-3")
    assert (result.returncode, "did you mean CACHE-3?" in result.stderr) == (2, True)


def test_doctor_lists_what_it_found_and_what_to_install():
    lines = gpuconform("doctor", env={"GPUCONFORM_CHROMIUM": "no-such-browser"}).stdout.splitlines()
    assert [line.split()[:2] for line in lines] == [
        ["moderngl", "found"],
        ["wgpu", "found"],
        ["chromium", "missing"],
        ["firefox", "found"],
        ["firefox", "found"],
    ]
    assert "no-such-browser" in lines[2]


def test_a_missing_driver_is_an_error_that_says_what_to_install(tmp_path):
    result = gpuconform(
        "certify", "moderngl", cwd=tmp_path, env={"__EGL_VENDOR_LIBRARY_FILENAMES": "none.json"}
    )
    assert (result.returncode, "apt-get install libegl1" in result.stderr) == (2, True)


def test_the_wgpu_adapter_can_be_chosen(tmp_path):
    result = gpuconform(
        "certify", "wgpu", "--adapter", "opengl", "--clause=CACHE-7", "--rounds=0", "--verbose", cwd=tmp_path
    )
    assert (result.returncode, "via OpenGL" in result.stdout) == (0, True), result.stdout
    result = gpuconform("certify", "wgpu", "--adapter", "abacus", cwd=tmp_path)
    assert (result.returncode, "no adapter matches 'abacus'; there are" in result.stderr) == (2, True)


def test_vectors_fit_their_schema_and_stored_ones_keep_their_ids(tmp_path):
    assert gpuconform("vectors", "--profile", "frame", "--out", tmp_path / "all.json").returncode == 0
    exported = {vector["id"]: vector for vector in read_fitting(tmp_path / "all.json", "vectors")["vectors"]}
    stored = read_fitting(ROOT / "tests/formats/vectors-1.json", "vectors")["vectors"]
    assert stored
    for vector in stored:
        assert [step["step"] for step in exported[vector["id"]]["steps"]] == [
            step["step"] for step in vector["steps"]
        ]


def test_a_vector_alone_tells_a_right_count_from_a_wrong_one():
    vectors = json.loads(gpuconform("vectors", "--profile", "counters").stdout)["vectors"]
    wanted = {"call": "bufferData", "args": [0x8892, 100, 0x88E8]}
    step = next(step for vector in vectors for step in vector["steps"] if step["step"] == wanted)
    [rule] = [rule for rule in step["rules"] if rule["clause"] == "BYTE-3"]
    assert (rule["field"], rule["test"], rule["operand"]) == ("buffer", "oneOf", [100])


def test_it_works_inside_a_project_with_its_own_backends_package(tmp_path):
    (tmp_path / "backends").mkdir()
    (tmp_path / "backends/__init__.py").write_text("print('a stray print')")
    shutil.copy(ROOT / "examples/texture.py", tmp_path / "backends/mine.py")
    result = gpuconform(
        "certify", "moderngl", "backends.mine:Texture", *QUICK, cwd=tmp_path, env={"PYTHONPATH": "."}
    )
    assert (result.returncode, result.stdout.count(": no failures;")) == (0, 2), result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["backends"]


@pytest.mark.parametrize(
    ("target", "source", "cause"),
    [
        ("modrngl", None, "did you mean moderngl?"),
        ("mine.py:Mine", None, "no such file: mine.py"),
        ("mine.py", "", "name the class too"),
        ("mine.py:Mine", "", "has no class 'Mine'"),
        ("mine.py:Mine", "class Mine: pass", "has no profile's members"),
        ("mine.py:Mine", "import no_such_library", "No module named 'no_such_library'"),
        ("mine.py:Mine", "raise SystemExit(0)", "SystemExit"),
        ("mine.mjs", "export const oops = ;", "SyntaxError"),
        ("mine.mjs", "export function wrapWebGL() {}", "it exports wrapWebGL; a profile needs readCounters"),
    ],
)
def test_a_target_that_cannot_load_exits_2_with_the_cause(tmp_path, target, source, cause):
    if source is not None:
        (tmp_path / target.partition(":")[0]).write_text(source)
    result = gpuconform("certify", target, *QUICK, cwd=tmp_path)
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr


def test_a_module_reaches_nothing_outside_the_chosen_directory(tmp_path):
    shutil.copytree(ROOT / "backends/web", tmp_path / "library")
    (tmp_path / "test").mkdir()
    (tmp_path / "test/link").symlink_to(tmp_path / "library")
    for path in ("../library", "./link"):
        (tmp_path / "test/mine.mjs").write_text(f'export * from "{path}/texture.js";')
        result = gpuconform("certify", "test/mine.mjs", *QUICK, cwd=tmp_path)
        assert (result.returncode, "--root" in result.stderr) == (2, True), result.stderr
    assert gpuconform("certify", "test/mine.mjs", "--root", ".", *QUICK, cwd=tmp_path).returncode == 0


def test_a_profile_that_the_target_lacks_is_never_a_pass(tmp_path):
    result = gpuconform("certify", "refmodel:Texture", "--profile", "cache", "--rounds", "0", cwd=tmp_path)
    assert (result.returncode, "it has no cache profile" in result.stdout) == (2, True)
