"""Installed into an empty environment, far from the checkout."""

import json
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest

from tests.support import ROOT

PACKAGES = ("refmodel", "conformance", "backends")


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the working tree's packages, so that what is not committed yet is tested too."""
    directory = tmp_path_factory.mktemp("source")
    for package in PACKAGES:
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
    assert shipped == {str(path.relative_to(source)) for path in files} | {"conformance/SPEC.md"}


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
