"""A real project loads as it is, and its errors point at its own lines."""

import json
import os
import shutil
from contextlib import closing

import pytest

from conformance.browser import bundling
from conformance.messages.errors import CannotJudge
from conformance.workers.session import Session
from conformance.workers.targets import Target
from tests.support import ROOT, gpuconform

STARTERS = ROOT / "conformance/kit/starters"
QUICK = ("--clause=PICT-1", "--rounds=0", "--timeout=120")
PLAIN = (STARTERS / "gpuconform.adapter.mjs").read_text()
TYPED = (STARTERS / "gpuconform.adapter.ts").read_text()


def write(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(text.encode())
        # A browser takes an old file for one that it may cache.
        os.utime(directory / name, (0, 10**9))


def started(target, **environment):
    with closing(Session(Target(str(target), environment=environment), timeout=120)) as session:
        session.start()
        return session


@pytest.fixture
def without_esbuild(tmp_path):
    """An environment whose `esbuild` would be seen if it ran."""
    write(tmp_path, {"node_modules/.bin/esbuild": f"#!/bin/sh\ntouch {tmp_path}/ran; exit 1"})
    (tmp_path / "node_modules/.bin/esbuild").chmod(0o755)
    return tmp_path / "ran"


def test_typescript_with_paths_a_workspace_and_a_shader_file_is_certified(tmp_path):
    config = '\ufeff{\r\n// As people save it.\r\n"compilerOptions": {"paths": {"@/*": ["./src/*"]},},}'
    write(
        tmp_path,
        {
            "tsconfig.json": config,
            "src/engine.ts": TYPED,
            "src/name.glsl": "from-a-shader",
            "packages/kinds/package.json": '{"name": "@mine/kinds", "exports": "./index.ts"}',
            "packages/kinds/index.ts": 'enum Kind { V = "views" }\nexport const kinds = [Kind.V];',
            "test/mine.ts": 'export { createWebGLEngine } from "@/engine";\n'
            'export { kinds } from "@mine/kinds";\n'
            'export { default as name } from "../src/name.glsl?raw";',
        },
    )
    (tmp_path / "node_modules/@mine").mkdir(parents=True)
    (tmp_path / "node_modules/@mine/kinds").symlink_to(tmp_path / "packages/kinds")
    result = gpuconform("certify", "test/mine.ts", *QUICK, "--out=out", cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    [target] = json.loads((tmp_path / "out/report.json").read_bytes())["targets"]
    assert target["name"] == "from-a-shader"
    assert "views" not in target["bindings"][0]["kinds"]["lacking"]
    assert "/target/../src/engine.ts" in target["code"]["files"]


@pytest.mark.parametrize("specifier", ["./engine.ts", "./engine", "./engine.js", "engine"])
def test_a_plain_module_may_import_what_a_browser_cannot(tmp_path, specifier):
    package = {"package.json": '{"name": "engine", "version": "1.2.3"}', "index.js": PLAIN}
    write(tmp_path, {"engine.ts": TYPED, "mine.mjs": f'export * from "{specifier}";'})
    write(tmp_path / "node_modules/engine", package)
    session = started(tmp_path / "mine.mjs")
    assert session.name == "my-engine"
    assert session.provenance.libraries == ({"engine": "1.2.3"} if specifier == "engine" else {})


def test_a_plain_module_needs_no_esbuild(tmp_path, without_esbuild):
    write(tmp_path, {"engine.js": PLAIN, "mine.mjs": 'export * from "./engine.js";'})
    assert started(tmp_path / "mine.mjs").name == "my-engine"
    assert not without_esbuild.exists()


def test_a_missing_esbuild_is_named_with_its_cure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(bundling, "__file__", str(tmp_path / "bundling.py"))
    with pytest.raises(CannotJudge, match="npm install --save-dev esbuild"):
        bundling.find_esbuild(tmp_path / "mine.ts")


@pytest.mark.parametrize(
    ("entry", "helper", "place"),
    [
        ("mine.ts", "type A = 1;\n\nconst a: = 1;", "src/helper.ts:3:9"),
        ("mine.mjs", 'type A = 1;\nimport "no-such-package";', "src/helper.ts:2:7"),
        ("mine.ts", 'interface A {\n  a: 1;\n}\nthrow new Error("no luck");', "src/helper.ts:4:7"),
    ],
)
def test_an_error_in_loading_names_the_line_of_the_source(tmp_path, entry, helper, place):
    write(tmp_path, {entry: 'import "./src/helper.ts";', "src/helper.ts": helper})
    result = gpuconform("certify", entry, *QUICK, cwd=tmp_path)
    assert (result.returncode, place in result.stderr) == (2, True), result.stderr
    assert "127.0.0.1" not in result.stderr


def test_an_error_in_a_step_names_the_line_of_the_source(tmp_path):
    faulty = TYPED.replace("gl.useProgram(program);", 'if (textures.size) throw new RangeError("no luck");')
    line = faulty[: faulty.index("no luck")].count("\n") + 1
    write(tmp_path, {"mine.ts": faulty})
    result = gpuconform("certify", "mine.ts", "--clause=PICT-11", *QUICK[1:], cwd=tmp_path)
    assert result.returncode == 1
    assert f"thrown:   at Object.show (mine.ts:{line}:" in result.stdout, result.stdout


def test_one_api_is_run_and_named_and_another_is_never_a_pass(tmp_path):
    shutil.copytree(ROOT / "tests/harness/web", tmp_path, dirs_exist_ok=True)
    write(tmp_path, {"fault.txt": "", "one.mjs": PLAIN})
    options = ("--api=WebGPU", "--clause=CONT-1", *QUICK[1:], "--out=out")
    assert gpuconform("certify", "engine.js", *options, cwd=tmp_path).returncode == 0
    [target] = json.loads((tmp_path / "out/report.json").read_bytes())["targets"]
    assert (target["api"], {each["api"] for each in target["bindings"]}) == ("webgpu", {"webgpu"})
    assert "any API but webgpu" in (tmp_path / "out/index.html").read_text()
    for name in ("one.mjs", "moderngl"):
        result = gpuconform("certify", name, "--api=webgpu", *QUICK, cwd=tmp_path)
        assert (result.returncode, "has no profile on webgpu" in result.stderr) == (2, True), result.stderr
