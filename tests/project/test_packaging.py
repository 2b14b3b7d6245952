"""Installed into an empty environment, far from the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support import ROOT

PACKAGES = ("refmodel", "conformance", "backends")
ENTRY = "tools/entry"
USERS_PROJECT = {
    "conformance/__init__.py": "OWNER = 'the user'",
    "conformance/cli.py": "",
    "backends/texture.py": (ROOT / "examples/texture.py").read_text(),
    "backends/targets.py": "OWNER = 'the user'",
    "mine.py": """
import conformance
from backends import targets
from backends.texture import *
assert conformance.OWNER == targets.OWNER
""",
    "game.py": "import mine\n" + (ROOT / "examples/audit/moderngl_scene.py").read_text(),
    "test_mine.py": """
import mine, moderngl

def test_an_audit(gpu_audit):
    buffer = moderngl.create_context(standalone=True, backend="egl").buffer(reserve=64)
    for _ in range(4):
        buffer.write(bytes(64))
        gpu_audit.mark_frame()
    assert gpu_audit.report()["steady"]["bytes"] == 64
""",
}


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the working tree's packages, so that what is not committed yet is tested too."""
    directory = tmp_path_factory.mktemp("source")
    for package in (*PACKAGES, ENTRY):
        shutil.copytree(ROOT / package, directory / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "SPEC.md", ".gitignore"):
        shutil.copy(ROOT / name, directory)
    run("git", "init", cwd=directory)
    run("git", "add", ".", cwd=directory)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    run("git", *author, "commit", "--message=all", cwd=directory)
    return directory


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", source, cwd=directory)
    [built] = directory.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """It gets only the dependencies that the package declares."""
    directory = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", "--without-pip", ".", cwd=directory)
    return directory


def test_the_wheel_has_every_file_of_the_packages_and_the_specification(source, wheel):
    files = [path for package in PACKAGES for path in (source / package).rglob("*") if path.is_file()]
    shipped = {name for name in ZipFile(wheel).namelist() if ".dist-info/" not in name}
    entry = {f"gpuconform/{path.name}" for path in (source / ENTRY / "gpuconform").iterdir()}
    assert shipped == {str(path.relative_to(source)) for path in files} | entry | {"conformance/SPEC.md"}


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """The wheel alone. Its dependencies are those of the tests, whose own gpuconform is left out."""
    directory = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "venv", "--without-pip", ".", cwd=directory)
    run(sys.executable, "-m", "pip", "--python=bin/python", "install", "--no-deps", wheel, cwd=directory)
    [packages] = directory.glob("lib/python*/site-packages")
    for each in Path(sysconfig.get_path("purelib")).iterdir():
        if "gpuconform" not in each.name and not (packages / each.name).exists():
            (packages / each.name).symlink_to(each)
    return directory / "bin"


def test_it_works_beside_packages_of_the_same_names_and_takes_none_of_them(installed, tmp_path):
    for name, text in USERS_PROJECT.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    ours = "--gpuconform=mine.py:Texture", "--gpuconform-args=--rounds=0", "-k", "TEX-5 or test_an_audit"
    assert "2 passed" in run(installed / "python", "-m", "pytest", *ours, cwd=tmp_path)
    command = "env", "PYTHONPATH=.", installed / "gpuconform"
    run(*command, "certify", "moderngl", "mine:Texture", "--clause=TEX-1", "--rounds=1", cwd=tmp_path)
    assert (
        "resent"
        in run(*command, "audit", "game.py", "--frames=8", cwd=tmp_path)
        + (tmp_path / "gpuconform-out/audit.json").read_text()
    )


def test_a_plain_folder_shares_its_name_with_the_released_imports(installed, tmp_path):
    (tmp_path / "backends").mkdir()
    (tmp_path / "backends/vulkan.py").write_text("")
    script = (
        "import backends.vulkan, backends.texture, conformance.strategies, refmodel; print(refmodel.__file__)"
    )
    assert "site-packages" in run(installed / "python", "-c", script, cwd=tmp_path)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_certifies_a_javascript_module_and_writes_every_report(
    origin, source, wheel, environment, tmp_path
):
    address = wheel.as_uri() if origin == "wheel" else f"git+file://localhost{source}"
    pip = (sys.executable, "-m", "pip", "--python", environment / "bin/python")
    run(*pip, "uninstall", "--yes", "gpuconform", cwd=tmp_path)
    run(*pip, "install", "--no-compile", f"gpuconform[chromium] @ {address}", cwd=tmp_path)

    shutil.copy(ROOT / "examples/queue-counters.mjs", tmp_path / "mine.mjs")
    command = ("env", "--unset=PYTHONPATH", "GITHUB_STEP_SUMMARY=summary.md", environment / "bin/gpuconform")
    run(*command, "certify", "mine.mjs", "--out=.", cwd=tmp_path)
    [target] = json.loads((tmp_path / "report.json").read_text())["targets"]
    assert target["certified"] == ["counters"]
    for name in ("index.html", "badge.svg", "summary.md"):
        assert "certified: counters" in (tmp_path / name).read_text()
    assert "BYTE-7" in (tmp_path / "junit.xml").read_text()
