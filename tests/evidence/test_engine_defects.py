"""Each reproducer in defects/ uses only its engine, and prints what it expected and what it got."""

import os
import subprocess
import sys

import pytest

from conformance.browser.bundling import bundle
from conformance.browser.display import virtual_display
from conformance.browser.launching import open_browser
from conformance.browser.server import serve
from evidence.engines.libraries import DEFECTS, libraries
from tests.support import ROOT

LAST_LINE_LOGGED = """async (url) => {
    let last;
    console.log = (line) => (last = line);
    await import(url);
    return last;
}"""
ALL = [defect for library in libraries() for defect in library.defect]
# `make nightly` tries them all.
TRIED = ALL if os.environ.get("ALL_DEFECTS") else ALL[::8]
OLD_THREE = {"three": "three-old"}


@pytest.fixture(scope="module")
def browser():
    with open_browser("--js-flags=--expose-gc") as browser:
        yield browser


@pytest.fixture(scope="module")
def display():
    with virtual_display("raylib") as name:
        yield name


def printed_by(browser, file, directory, aliases=None):
    if file.suffix == ".py":
        done = subprocess.run([sys.executable, file], capture_output=True, text=True, timeout=300)
        return (done.stdout.splitlines() or [done.stderr])[-1]
    built = bundle(file, aliases or {}, directory)
    with serve({"/": "<!doctype html>", "/defect.js": built.file}) as origin, browser.new_page() as page:
        page.goto(origin)
        return page.evaluate(LAST_LINE_LOGGED, "/defect.js")


def is_as_expected(line):
    expected, _, got = line.removeprefix("expected ").partition(", got ")
    assert got, line
    return expected == got


def test_every_reproducer_is_in_the_catalogue_and_needs_only_its_engine():
    files = sorted(path for path in DEFECTS.iterdir() if path.is_file())
    assert files == sorted(defect.reproducer for defect in ALL)
    assert [file.name for file in files if "conform" in file.read_text() or '"./' in file.read_text()] == []


@pytest.mark.parametrize("defect", TRIED, ids=lambda defect: defect.id)
def test_a_defect_shows(browser, display, defect, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    if defect.targets == ["raylib"]:
        monkeypatch.setenv("DISPLAY", display)
    assert not is_as_expected(defect.prints)
    aliases = OLD_THREE if defect.fixed else {}
    assert printed_by(browser, defect.reproducer, tmp_path, aliases) == defect.prints
    if defect.fixed:
        assert is_as_expected(printed_by(browser, defect.reproducer, tmp_path))
