"""Whatever a backend or a user writes stays text in every form of a report."""

import json
import shlex
import sys
from xml.etree import ElementTree

import pytest
import tomlkit
from markdown_it import MarkdownIt

from tests.reports.targets import target_in
from tests.support import gpuconform

MARKUP = "<img src=x onerror=alert(1)></title></pre>]]><!--\"'&amp; | *b* [a](b) ```"
NASTY = f"{MARKUP}\x00\x1b[2J\r\n::error::\u202e\ufffe ##[group]"
SHOWN = rf"{MARKUP}\x00\x1b[2J\r\n::error::\u202e\ufffe ##[group]"
TARGET = f"""
import json, sys
nasty = {NASTY!r}
bindings = [{{"profile": "texture", "api": nasty[:80], "driver": nasty, "lacks": {{"validation": nasty}}}}]
print(nasty + "\\n```\\n# heading", file=sys.stderr, flush=True)
sys.stdin.readline()
handshake = {{"type": "hello", "protocol": 1, "name": nasty + "\\ud800", "bindings": bindings}}
print(json.dumps(handshake), flush=True)
for request in map(json.loads, sys.stdin):
    seen = [{{"error": nasty + "\\udfff"}}] * len(request["steps"])
    print(json.dumps({{"type": "result", "id": request["id"], "observations": seen}}), flush=True)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    directory = tmp_path_factory.mktemp("nasty")
    (directory / "mine.py").write_text(TARGET, encoding="utf-8")
    known = {"known": [{"clause": "TEX-9", "reason": NASTY}]}
    (directory / "known.toml").write_text(tomlkit.dumps(known), encoding="utf-8")
    arguments = ["--command", shlex.join([sys.executable, "mine.py"]), "--rounds=0", "--out=."]
    arguments += ["--write-known-failures=known.toml"]
    result = gpuconform("certify", *arguments, cwd=directory, env={"GITHUB_STEP_SUMMARY": "summary.md"})
    assert result.returncode == 1, result.stderr
    result.out, result.arguments = directory, arguments
    return result


def test_the_json_keeps_the_text_exactly(run):
    assert target_in(run.out)["name"] == NASTY + "\ud800"


def test_no_other_form_has_a_control_character(run):
    for name in ("index.html", "junit.xml", "badge.svg", "summary.md"):
        assert (run.out / name).read_bytes().decode().replace("\n", "").isprintable(), name
    assert run.stdout.replace("\n", "").isprintable()


def test_the_log_gives_a_ci_runner_no_command(run):
    assert MARKUP in run.stdout
    assert "##[" not in run.stdout
    assert not any(line.lstrip().startswith("::") for line in run.stdout.splitlines())


def test_the_page_shows_it_as_text(run, browser):
    page = browser.new_page()
    page.goto((run.out / "index.html").as_uri())
    assert page.locator("img, script").count() == 0
    assert page.locator("article h3").text_content() == rf"{SHOWN}\ud800"
    for field in ("Drivers", "Got", "Stderr", "Known"):
        shown = page.locator(f"dt:text-is('{field}') + dd").first.text_content()
        assert MARKUP[:40] in shown


def test_the_xml_and_the_svg_hold_it_as_text(run):
    junit, svg = (ElementTree.parse(run.out / name).getroot() for name in ("junit.xml", "badge.svg"))
    assert {each.tag for each in junit.iter()} <= {
        "testsuites",
        "testsuite",
        "properties",
        "property",
        "testcase",
        "failure",
        "error",
        "skipped",
    }
    assert junit[0].get("name") == rf"{SHOWN}\ud800"
    assert json.dumps(MARKUP)[:-1] in junit.find(".//failure").text
    assert {each.tag.rpartition("}")[2] for each in svg.iter()} == {"svg", "title", "rect", "text"}
    assert svg[0].text.startswith(SHOWN)


def test_the_markdown_renders_it_as_text(run):
    blocks = MarkdownIt().enable("table").parse((run.out / "summary.md").read_text(encoding="utf-8"))
    spans = [span for block in blocks for span in block.children or ()]
    assert {span.type for span in spans} == {"text", "strong_open", "strong_close"}
    assert rf"{SHOWN}\ud800" in [span.content for span in spans]
    assert [block.type for block in blocks].count("heading_open") == 1
    fences = [block.content for block in blocks if block.type == "fence"]
    assert fences
    assert all(fence.startswith("Cause ") and "replay:" in fence.splitlines()[-1] for fence in fences)


def test_the_known_failures_that_were_written_still_match_the_target(run, tmp_path):
    arguments = [*run.arguments[:3], "--out", tmp_path, "--known-failures=known.toml"]
    assert gpuconform("certify", *arguments, cwd=run.out).returncode == 0


def test_a_bug_report_renders_it_as_text(run):
    files = list(run.out.glob("reproducers/*.md"))
    assert files
    for file in files:
        *blocks, mark = MarkdownIt("gfm-like", {"linkify": False}).parse(file.read_text(encoding="utf-8"))
        spans = [span for block in blocks for span in block.children or ()]
        assert {span.type for span in spans} <= {"text", "code_inline", "softbreak"}
        assert (spans[0].content.startswith(SHOWN), mark.type) == (True, "html_block")
        assert "html_block" not in {block.type for block in blocks}
