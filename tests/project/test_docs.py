"""The examples, commands and links of the documentation work as written."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.formats.schemas import validator
from tests.support import ROOT, gpuconform

PAGES = [
    ROOT / "README.md",
    ROOT / "SPEC.md",
    *sorted(ROOT.glob("docs/*.md")),
    *ROOT.glob("evidence/**/*.md"),
]
RUNNABLE_PAGES = ["programs.md", "protocol.md", "vectors.md", "property-testing.md"]


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks_of(name, language):
    tokens = tokens_of(ROOT / "docs" / name)
    return [token.content for token in tokens if token.type == "fence" and token.info == language]


def console_examples():
    for name in RUNNABLE_PAGES:
        sessions = "".join(blocks_of(name, "console"))
        for number, example in enumerate(re.split(r"^\$ ", sessions, flags=re.MULTILINE)[1:], 1):
            command, _, output = example.partition("\n")
            yield pytest.param(command, output, id=f"{name}-{number}")


def shell(command, directory):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=directory,
        env=os.environ | {"PATH": path, "GITHUB_STEP_SUMMARY": ""},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@cache
def anchors_of(page):
    """The anchors that GitHub gives the headings."""
    tokens = tokens_of(page)
    slugs, anchors = [], set()
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(child.content for child in tokens[index + 1].children)
            slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            anchors.add(f"{slug}-{slugs.count(slug)}" if slug in slugs else slug)
            slugs.append(slug)
    return anchors


def links_of(page):
    for token in tokens_of(page):
        for child in token.children or []:
            if link := child.attrGet("href") or child.attrGet("src"):
                yield link


def resolves(page, link):
    address = urlsplit(link)
    if address.scheme:
        return True
    target = page.parent / unquote(address.path) if address.path else page
    return target.exists() and (not address.fragment or unquote(address.fragment) in anchors_of(target))


@pytest.fixture
def project(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


@pytest.mark.parametrize(
    ("target", "profile"),
    [
        (["examples/texture.py:Texture"], "texture"),
        (["examples/queue-counters.mjs"], "counters"),
        (["--command", "perl examples/texture.pl"], "texture"),
    ],
    ids=["python", "javascript", "perl"],
)
def test_an_example_is_certified_without_a_warning(project, target, profile):
    result = gpuconform("certify", *target, cwd=project)
    assert result.returncode == 0, result.stdout + result.stderr
    assert f"certified for {profile}" in result.stdout
    assert "warned" not in result.stdout


@pytest.mark.parametrize(("command", "output"), list(console_examples()))
def test_a_console_example_runs_and_prints_what_is_shown(project, command, output):
    printed = shell(command, project)
    if output:
        assert printed == output


def test_the_python_examples_pass_under_pytest(tmp_path):
    blocks = blocks_of("property-testing.md", "python")
    for number, block in enumerate(blocks):
        (tmp_path / f"test_block_{number}.py").write_text(block, encoding="utf-8")
    tests = "".join(blocks).count("def test_")
    assert f"{tests} passed" in shell("pytest -q --hypothesis-seed=0", tmp_path)


def test_a_real_exchange_fits_the_protocol_schema(project):
    tapped = shlex.join(["sh", "-c", "tee requests | perl examples/texture.pl | tee replies"])
    result = gpuconform("certify", "--command", tapped, "--rounds", 0, cwd=project)
    assert result.returncode == 0, result.stdout + result.stderr

    protocol = validator("protocol")
    for name, types in [("requests", {"hello", "run"}), ("replies", {"hello", "result"})]:
        messages = [json.loads(line) for line in (project / name).read_bytes().splitlines()]
        assert {message["type"] for message in messages} == types
        for message in messages:
            protocol.validate(message)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_relative_link_and_anchor_resolves(page):
    assert [link for link in links_of(page) if not resolves(page, link)] == []
