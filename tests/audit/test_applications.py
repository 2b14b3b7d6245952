"""Applications of real engines, each in a wasteful and a clean version, with the default settings."""

import re
import subprocess

import pytest

from conformance.audit.page import audit_url, located
from conformance.audit.rules import Settings
from conformance.audit.terminal import missing_line
from conformance.files.audit import Finding
from tests.support import ROOT

EXAMPLES = ROOT / "examples/audit"
SETTINGS = Settings(seconds=2, timeout=120)


def line_of(file, text):
    return f"{file}:{(EXAMPLES / file).read_text().partition(text)[0].count(chr(10)) + 1}:"


def both_versions(browser, url, script=None):
    wasteful, clean = (audit_url(browser, url + query, "page", SETTINGS, script) for query in ("", "?cured"))
    assert wasteful["gaps"] == clean["gaps"] == []
    assert clean["peak"]["draws"]
    return wasteful["findings"][0], [each for each in clean["findings"] if each["wasted_when_seen"] >= 1024]


def test_maplibre_with_a_repeated_set_data(browser):
    with located(str(EXAMPLES / "map.html"), ROOT) as url:
        finding, clean = both_versions(browser, url)
    assert (finding["symptom"], "setData" in finding["cure"], clean) == ("recreated", True, [])
    assert "No line of yours was found" in missing_line(Finding.model_validate(finding))


def test_a_phaser_game_that_restyles_its_text(browser):
    with located(str(EXAMPLES / "game.html"), ROOT) as url:
        finding, clean = both_versions(browser, url)
    assert (finding["symptom"], finding["source"], clean) == ("no-new-frame", "canvas", [])
    assert line_of("game.html", "if (!cured)") in finding["site"]
    assert line_of("game.html", "this.add.text") in finding["data_made"]
    assert ("In Phaser" in finding["cure"], "Video" in finding["cure"]) == (True, False)


@pytest.fixture
def vite(tmp_path):
    (tmp_path / "vite.config.mjs").write_text(
        f"export default {{cacheDir: '{tmp_path}/node_modules/.vite'}};"
    )
    options = ["--host=127.0.0.1", "--port=0", f"--config={tmp_path}/vite.config.mjs"]
    command = [ROOT / "node_modules/.bin/vite", EXAMPLES / "viewer", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        try:
            plain = (re.sub("\x1b.*?m", "", line) for line in server.stdout)
            yield next(found[0] for line in plain if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


def test_a_vite_and_typescript_viewer_that_draws_on_demand(browser, vite):
    finding, clean = both_versions(browser, vite, EXAMPLES / "drag.py")
    assert (finding["symptom"], finding["wasted_when_seen"], clean) == ("resent", 36_000, [])
    assert line_of("viewer/main.ts", "renderer.render").removeprefix("viewer/") in finding["site"]
    assert line_of("viewer/main.ts", "new Float32Array").removeprefix("viewer/") in finding["data_made"]
    assert "needsUpdate" in finding["cure"]
    [gap] = audit_url(browser, vite, "page", SETTINGS)["gaps"]
    assert "--script" in gap["text"]
