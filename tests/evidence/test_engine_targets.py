"""Engines are the user's: a target finds them, or says what to install."""

import json
import subprocess
import sys

import pytest

from tests.support import ROOT, gpuconform

UNSET = dict.fromkeys(("GPUCONFORM_THREE", "GPUCONFORM_PIXI", "GPUCONFORM_WEBGL_MEMORY"), "")


def refusal(target, directory, **environment):
    result = gpuconform("certify", target, cwd=directory, env=UNSET | environment)
    assert result.returncode == 2, result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    return result.stderr


@pytest.mark.parametrize(
    ("target", "package"),
    [("three-webgl", "three"), ("pixi-webgpu", "pixi.js"), ("webgl-memory", "webgl-memory")],
)
def test_a_missing_npm_package_is_named(tmp_path, target, package):
    assert f"run `npm install {package}`" in refusal(target, tmp_path)


def test_a_missing_python_package_is_named():
    hidden = "import sys; sys.modules['pygfx'] = None; from backends.adapters.targets import pygfx; pygfx()"
    result = subprocess.run([sys.executable, "-c", hidden], capture_output=True, text=True)
    assert "NotInstalled: no pygfx: install gpuconform with its [pygfx] extra" in result.stderr


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (None, "No such file or directory; GPUCONFORM_THREE must name a directory of three"),
        ("{", "cannot read"),
        ("[]", "is not of three"),
        ('{"name": "pixi.js", "version": "8.0.0"}', "is not of three"),
        ('\ufeff{"name": "three", "version": "0.180.0"}\r\n', "has no build/three.webgpu.js"),
    ],
)
def test_a_directory_without_a_usable_three_is_refused(tmp_path, manifest, message):
    if manifest:
        (tmp_path / "package.json").write_text(manifest, encoding="utf-8")
    assert message in refusal("three-webgpu", tmp_path, GPUCONFORM_THREE=str(tmp_path))


@pytest.mark.parametrize(
    ("target", "variable", "package", "version", "supported"),
    [
        ("three-webgl", "THREE", "three", "0.168.0", "from 0.169 and before 1.0"),
        ("three-webgl", "THREE", "three", "0.99.0", "from 0.169 and before 1.0"),
        ("pixi-webgl", "PIXI", "pixi.js", "9.0.0-beta.1", "from 8.6 and before 9.0"),
        ("babylon-webgl", "BABYLON", "@babylonjs/core", "7.9.0", "from 7.10 and before 10.0"),
        ("babylon-webgpu", "BABYLON", "@babylonjs/core", "7.54.0", "from 8.0 and before 10.0"),
        ("playcanvas-webgpu", "PLAYCANVAS", "playcanvas", "main", "from 2.12 and before 3.0"),
    ],
)
def test_a_release_outside_the_range_is_refused(tmp_path, target, variable, package, version, supported):
    (tmp_path / "package.json").write_text(json.dumps({"name": package, "version": version}))
    message = refusal(target, tmp_path, **{f"GPUCONFORM_{variable}": str(tmp_path)})
    assert f"{package} {version}, and the adapter is for releases {supported}" in message


def test_a_linked_package_above_the_working_directory_is_found_and_named_with_its_version(tmp_path):
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "app").mkdir()
    (tmp_path / "node_modules/three").symlink_to(ROOT / "node_modules/three-old")
    arguments = ("three-webgl", "--clause=FRAME-3", "--rounds=0", "--timeout=120", "--out=out")
    result = gpuconform("certify", *arguments, cwd=tmp_path / "app", env=UNSET)
    assert result.returncode == 0, result.stdout + result.stderr
    [target] = json.loads((tmp_path / "app/out/report.json").read_bytes())["targets"]
    assert target["name"] == "three 0.185.1 WebGL"
