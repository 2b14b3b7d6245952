"""The stored formats, the report page, and the comparison of two audits."""

import copy
import json
from pathlib import Path

import pytest

from conformance.audit.budget import read_budget
from conformance.audit.diff import diff_audits
from conformance.audit.html import audit_html
from conformance.audit.terminal import audit_text
from conformance.files.audit import LIMITS, Audit
from conformance.files.records import validated
from conformance.messages.errors import CannotJudge

SAMPLES = Path(__file__).with_name("samples")


@pytest.fixture
def audit():
    return validated(json.loads((SAMPLES / "audit-1.json").read_bytes()), Audit, "sample")


def test_an_audit_of_format_1_still_reads(audit):
    assert "16,380 bytes a frame sent in vain" in audit_text(audit)


def test_a_budget_of_format_1_still_reads():
    assert read_budget(SAMPLES / "budget-1.toml") == {
        "calls": 240,
        "bytes": 40_000,
        "redundant_bytes": 0,
        "findings": 0,
    }


def test_every_limit_can_be_set_in_a_file_as_people_save_it(tmp_path):
    lines = [f"{name.upper().replace('_', '-')} = 1e3" for name in LIMITS]
    (tmp_path / "b.toml").write_text("\r\n\r\n".join(lines), encoding="utf-8-sig")
    assert read_budget(tmp_path / "b.toml") == dict.fromkeys(LIMITS, 1000)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("redundent_bytes = 0", "did you mean 'redundant_bytes'"),
        ("[steady]\ncalls = 1", "top level"),
        ("speed = 1", "the limits are calls, bytes"),
        ("calls = -1", r"\$.calls: -1 should be greater"),
        ("calls = true", "should be a valid integer"),
        ("bytes = '4 MB'", "should be a valid integer"),
        ("calls = 1\nCalls = 2", "set twice"),
        ("format = 2\nnovel = 1", "format 2 is newer"),
        ("format = 1", "sets no limit"),
        ("calls: 1", "not valid TOML"),
    ],
)
def test_a_bad_budget_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "b.toml").write_text(text)
    with pytest.raises(CannotJudge, match=message):
        read_budget(tmp_path / "b.toml")


def test_a_cure_is_better_and_its_undoing_is_worse(audit):
    cured = copy.deepcopy(audit)
    cured.findings.pop()
    cured.steady.calls, cured.steady.bytes, cured.steady.redundant_bytes = 1, 16_384, 0
    text, worse = diff_audits(audit, cured)
    assert ("cured   FRAME-2" in text, "remains CACHE-5" in text, "-24" in text, worse) == (
        True,
        True,
        True,
        False,
    )
    text, worse = diff_audits(cured, audit)
    assert ("new     FRAME-2" in text, worse) == (True, True)


def test_a_figure_or_a_finding_alone_makes_it_worse_but_a_moved_line_does_not(audit):
    moved, heavier, more_passes = (copy.deepcopy(audit) for _ in range(3))
    moved.findings[0].site = "elsewhere"
    heavier.findings[0].wasted_bytes *= 2
    more_passes.steady.passes = 2
    assert [diff_audits(audit, new)[1] for new in (moved, heavier, more_passes)] == [False, True, True]


def test_a_label_stays_text_in_the_terminal(audit):
    audit.findings[0].resource.label = "\x1b[2Jred"
    assert r'"\x1b[2Jred"' in audit_text(audit)
    assert "\x1b" not in diff_audits(audit, audit)[0]


def test_the_page_is_self_contained_keeps_labels_as_text_and_opens_by_keyboard(browser, audit):
    audit.findings[0].resource.label = label = "<img src=x>"
    requests = []
    with browser.new_page() as page:
        page.on("request", lambda request: requests.append(request.url))
        page.set_content(audit_html(audit))
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        assert page.locator("article pre").first.is_visible()
        assert label in page.inner_text("article")
        assert page.locator(".bar").count() == 2 * len(audit.frames)
    assert requests == []
