"""The stored formats, the report page, and the comparison of two audits."""

import copy
import json
from pathlib import Path

import pytest

from conformance.audit.budget import apply_budget, parse_budget, read_budget
from conformance.audit.diff import diff_audits
from conformance.audit.html import audit_html
from conformance.audit.terminal import audit_text
from conformance.files.audit import LIMITS, Audit, Gap, Growth
from conformance.files.records import validated
from conformance.messages.errors import CannotJudge

SAMPLES = Path(__file__).with_name("samples")


@pytest.fixture
def audit():
    return validated(json.loads((SAMPLES / "audit-1.json").read_bytes()), Audit, "sample")


def test_an_audit_of_format_1_still_reads(audit):
    assert "16,380 bytes a frame sent in vain" in audit_text(audit)


def test_a_budget_of_format_1_still_reads():
    assert read_budget(SAMPLES / "budget-1.toml").limits == {
        "calls": 240,
        "bytes": 40_000,
        "redundant_bytes": 0,
        "findings": 0,
    }


def test_every_limit_can_be_set_in_a_file_as_people_save_it(tmp_path):
    lines = [f"{name.upper().replace('_', '-')} = 1e3" for name in LIMITS]
    (tmp_path / "b.toml").write_text("\r\n\r\n".join(lines), encoding="utf-8-sig")
    assert read_budget(tmp_path / "b.toml").limits == dict.fromkeys(LIMITS, 1000)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("redundent_bytes = 0", "did you mean 'redundant_bytes'"),
        ("[steady]\ncalls = 1", "top level"),
        ("speed = 1", "the keys are format, calls, bytes"),
        ("calls = -1", r"\$.calls: -1 should be greater"),
        ("calls = true", "should be a valid integer"),
        ("bytes = '4 MB'", "should be a valid integer"),
        ("calls = 1\nCalls = 2", "set twice"),
        ("format = 2\nnovel = 1", "format 2 is newer"),
        ("format = 1", "sets no limit"),
        ("[growth]\ncalls = 1", r"\[growth\]: unknown limit 'calls'"),
        ("calls = 1\n[[ignore]]\nreason = 'all'", "would ignore every finding"),
        ("calls = 1\n[[ignore]]\nlabel = 'a'", "reason"),
        ("calls = 1\n[[ignore]]\nreason = 'r'\nsite = ' '", "site"),
        ("calls = 1\n[[ignore]]\nreason = 'r'\nsymptom = 'resend'", "did you mean resent"),
        ("calls = 1\ntolerate = ['']", "tolerate"),
        ("calls: 1", "not valid TOML"),
    ],
)
def test_a_bad_budget_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "b.toml").write_text(text)
    with pytest.raises(CannotJudge, match=message):
        read_budget(tmp_path / "b.toml")


def test_each_table_limits_its_own_figure(audit):
    audit.mean, audit.growth = (
        audit.steady.model_copy(update={"bytes": 7}),
        Growth(live_bytes=3, live_objects=1),
    )
    audit.peak.bytes = 99_999
    tables = {"bytes": 1, "Mean": {"Bytes": 1}, "peak": {"bytes": 1}, "growth": {"live-bytes": 1}}
    apply_budget(audit, parse_budget(tables, "budget"))
    assert [each.actual for each in audit.budget] == [16_408, 7, 99_999, 3]


@pytest.mark.parametrize(
    ("given", "left"),
    [
        ({"ignore_below": 25}, 1),
        ({"ignore_below": 24}, 2),
        ({"ignore": [{"label": "Heat Map", "reason": "It is on the list."}]}, 1),
        ({"ignore": [{"label": "heat map", "symptom": "resent", "reason": "It is another."}]}, 2),
    ],
)
def test_a_finding_is_ignored_only_as_asked_and_is_still_shown(audit, given, left):
    for finding in audit.findings:
        finding.wasted_when_seen = finding.wasted_bytes
    apply_budget(audit, parse_budget({"findings": 0, **given}, "budget"))
    assert (audit.budget[0].actual, "Ignored: 1 finding" in audit_text(audit)) == (left, left == 1)


def test_a_leak_is_never_ignored_for_its_size(audit):
    audit.findings[1].symptom = "growing"
    apply_budget(audit, parse_budget({"findings": 0, "ignore_below": 10**9}, "budget"))
    assert audit.budget[0].actual == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda audit: setattr(audit.peak, "draws", 0), "after the warm-up: yes in the first, and no"),
        (lambda audit: audit.apis.append("WebGL1"), "APIs"),
        (lambda audit: setattr(audit, "contexts", 1), "Contexts at work: 2 in the first"),
        (lambda audit: setattr(audit, "had_input", False), "Input"),
        (lambda audit: setattr(audit, "gaps", [Gap(kind="calls", text="Lost.")]), "In the second: Lost."),
    ],
)
def test_a_run_that_saw_less_is_not_called_cured(audit, change, cause):
    audit.contexts, audit.had_input, audit.peak.draws = 2, True, 1
    blind = copy.deepcopy(audit)
    blind.findings.clear()
    change(blind)
    with pytest.raises(CannotJudge, match=cause):
        diff_audits(audit, blind)


def test_a_long_run_keeps_every_spike_and_fits_a_phone_and_a_printer(browser, audit):
    audit.frames = [audit.steady.model_copy(update={"live_bytes": 5, "live_objects": 1}) for _ in range(2000)]
    audit.steady = audit.frames[0].model_copy()
    audit.frames[0].bytes, audit.frames[1000].calls, audit.frames[1001].draws = 123_456_789, 777, 888
    with browser.new_page(viewport={"width": 360, "height": 700}) as page:
        page.set_content(audit_html(audit))
        page.get_by_text("Table of frames", exact=True).click()
        assert page.locator("h1 + p").inner_text().startswith("Observed 1,99")
        assert page.locator(".spike").all_inner_texts() == ["123,456,789", "777"]
        assert (page.locator("figure").count(), page.locator("td:text-is('888')").count()) == (4, 1)
        assert "Worst steady frame" in page.text_content("thead")
        overflows = (
            "[...document.querySelectorAll('html, .scroll')].some((it) => it.scrollWidth > it.clientWidth)"
        )
        assert not page.evaluate(overflows)
        assert (
            page.evaluate("getComputedStyle(document.querySelector('.bar div')).printColorAdjust") == "exact"
        )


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
    audit.findings[0].resource.label = "\x1b[2Jred ##[error]"
    assert r'"\x1b[2Jred \x23#[error]"' in audit_text(audit)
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
