"""The examples, on both pinned versions of three.js."""

from pathlib import Path

import pytest

from conformance.audit.budget import apply_budget, parse_budget
from conformance.audit.html import audit_html
from conformance.audit.page import audit_url, located
from conformance.audit.rules import Settings
from conformance.audit.terminal import audit_text
from conformance.browser.server import serve
from conformance.files.audit import Audit
from conformance.files.records import validated

CHECKOUT = Path(__file__).parents[2]
CLEAN = (0, 0, 0)
DYNAMIC = (1, 36_000, 36_000, "FRAME-2 resent")
VIDEO = (1, 12_288, 12_288, "FRAME-6 no-new-frame")

# The page and its query; the steady frame; its render passes; and words that the cure must have.
SCENES = [
    ("instances.html?old", (2, 128_000, 128_000, "FRAME-2 resent"), 3, "storage attribute"),
    ("instances.html?old&cured", CLEAN, 3, ""),
    ("instances.html", CLEAN, 3, ""),
    ("instances.html?cured", CLEAN, 3, ""),
    ("dynamic-usage.html?old", DYNAMIC, 2, "DynamicDrawUsage"),
    ("dynamic-usage.html", DYNAMIC, 2, "DynamicDrawUsage"),
    ("dynamic-usage.html?old&cured", CLEAN, 2, ""),
    ("dynamic-usage.html?cured", CLEAN, 2, ""),
    ("split-group.html?old", (50, 3200, 0, "FRAME-4 split-group"), 2, "inside a Fn"),
    ("split-group.html", (50, 3200, 0, "FRAME-4 split-group"), 2, "inside a Fn"),
    ("split-group.html?old&cured", (1, 64, 0), 2, ""),
    ("split-group.html?cured", (1, 64, 0), 2, ""),
    ("shadow-filter.html?old", (20, 1280, 0, "FRAME-4 split-group"), 3, "inside a Fn"),
    ("shadow-filter.html?old&cured", (1, 64, 0), 3, ""),
    ("shadow-filter.html", (1, 64, 0), 3, ""),
    ("rtt.html?old", (*CLEAN, "FRAME-5 rerendered"), 6, "rtt()"),
    ("rtt.html?old&cured", CLEAN, 4, ""),
    ("rtt.html", CLEAN, 4, ""),
    ("ranged-texture.html", (4, 4096, 0), 1, ""),
    ("ranged-texture.html?whole", (1, 262_144, 0, "CACHE-5 oversized"), 1, "region"),
    ("video.html?old", VIDEO, 2, "poster"),
    ("video.html", VIDEO, 2, "poster"),
    ("video.html?cured", CLEAN, 2, ""),
]


@pytest.mark.parametrize(("page", "expected", "passes", "cure"), SCENES, ids=[scene[0] for scene in SCENES])
def test_an_example_has_its_known_figures_and_cause(browser, summary, page, expected, passes, cure):
    with located(f"{CHECKOUT}/examples/audit/{page}", CHECKOUT) as url:
        audit = audit_url(browser, url, page, Settings(frames=8))
    assert summary(audit) == expected
    assert audit["steady"]["passes"] == passes
    for finding in audit["findings"]:
        assert cure in finding["cure"]
        assert f"examples/audit/{page}:" in finding["site"]


def test_the_page_leads_with_all_that_an_oversized_upload_wastes_and_an_ignored_finding_looks_so(browser):
    with located(f"{CHECKOUT}/examples/audit/ranged-texture.html?whole", CHECKOUT) as url:
        audit = validated(audit_url(browser, url, "page", Settings(frames=8)), Audit, "audit")
    [finding] = audit.findings
    assert (audit.peak.redundant_bytes, audit.peak.wasted_bytes) == (0, finding.wasted_when_seen)
    with browser.new_page() as page:
        page.set_content(audit_html(audit))
        assert (
            page.locator(".headline dd.bad").first.inner_text().startswith(f"{finding.wasted_when_seen:,} (")
        )
        assert page.locator("h2").first.inner_text() == "Findings"
        assert page.locator(".chart").first.locator(".bar > div > div").last.bounding_box()["height"] > 80
        apply_budget(audit, parse_budget({"findings": 0, "ignore_below": 10**9}, "budget"))
        page.set_content(audit_html(audit))
        assert (page.inner_text("article.ignored h3")[:8], page.locator(".bad").count()) == ("Ignored:", 0)


@pytest.mark.parametrize(("segments", "is_found"), [(32, True), (3, False)])
def test_a_leak_names_the_line_that_made_its_geometry_or_says_that_none_was_found(
    browser, segments, is_found
):
    page = f"""<script type="module">import * as THREE from "/node_modules/three/build/three.module.js";
    const [renderer, material] = [new THREE.WebGLRenderer(), new THREE.MeshBasicMaterial()];
    renderer.setAnimationLoop(() => {{
      const geometry = new THREE.SphereGeometry(1 + Math.random(), {segments}, {segments});
      renderer.render(new THREE.Mesh(geometry, material), new THREE.PerspectiveCamera());
    }});</script>"""
    with serve({"/leak.html": page, "/": CHECKOUT}) as origin:
        audit = validated(
            audit_url(browser, f"{origin}/leak.html", "page", Settings(frames=40)), Audit, "audit"
        )
    [finding] = (each for each in audit.findings if each.symptom == "growing")
    assert ("leak.html:4:" in str(finding.data_made), "was not found" in audit_text(audit)) == (
        is_found,
        not is_found,
    )
