"""index.html in Chromium."""

import re
import shutil
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from conformance.files.spec import CLAUSES
from conformance.files.steps import ENGINE_STEP_TYPES, STEP_TYPES
from conformance.reports.narration import SENTENCES
from tests.reports.targets import STALE_TEXELS, report_in
from tests.support import gpuconform

CONTRASTS = """() => [...document.querySelectorAll("body *")]
  .filter((each) => [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
  .map((each) => {
    let behind = each;
    while (!getComputedStyle(behind).backgroundColor.startsWith("rgb(")) behind = behind.parentElement;
    return [getComputedStyle(each).color, getComputedStyle(behind).backgroundColor].join();
  })"""

CUT_OFF = """() => [...document.querySelectorAll("html, body *")]
  .filter((each) => each.getBoundingClientRect().right > 390
    || each.scrollWidth > each.clientWidth + 1 && each.clientWidth
    || each.matches("textarea") && each.scrollHeight > each.clientHeight + 1)
  .map((each) => each.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def out(tmp_path_factory, failing):
    """A page by itself in its directory. One of its backends fails TEX-1, and the other CACHE-3."""
    directory = tmp_path_factory.mktemp("page")
    (directory / "engine.py").write_text(STALE_TEXELS)
    gpuconform("certify", "engine.py:Engine", "--profile=cache", "--rounds=0", "--out=engine", cwd=directory)
    gpuconform("report", failing.out, "engine", "--out=.", cwd=directory)
    (directory / "alone").mkdir()
    shutil.move(directory / "index.html", directory / "alone")
    return directory


@pytest.fixture
def visit(browser, out):
    """Offline. The page may ask for nothing but itself, and may log nothing."""
    address, pages, events = (out / "alone/index.html").as_uri(), [], []

    def opened(**options):
        pages.append(page := browser.new_page(offline=True, **options))
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.goto(address)
        return page

    yield opened
    for page in pages:
        page.close()
    assert {event for event in events if not event.startswith("data:")} == {address}


def failure_of(page, clause):
    return page.locator("details.cause", has=page.locator(".clause b", has_text=re.compile(f"^{clause}$")))


def tab_to(page, element):
    for _ in range(page.locator("a, summary, textarea, [tabindex='0']").count()):
        if element.evaluate("element => element.matches(':focus-visible')"):
            break
        page.keyboard.press("Tab")
    assert element.evaluate("element => getComputedStyle(element).outlineStyle") == "solid"


def luminance(color):
    channels = np.array(color.strip("rgb(),").split(","), float) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ (0.2126, 0.7152, 0.0722)


def test_the_matrix_has_a_cell_for_each_clause_and_backend(visit, out):
    page, targets = visit(), report_in(out)["targets"]
    assert page.locator(".matrix thead th").all_inner_texts() == ["Clause", "mine.py:Texture", "my-engine"]
    rows = [row.split("\t") for row in page.locator(".matrix tr:has(td)").all_inner_texts()]
    cells = {heading.split()[0]: cells for heading, *cells in rows}
    assert cells.keys() == targets[0]["clauses"].keys() | targets[1]["clauses"].keys()
    assert cells["TEX-1"] == ["failed", "not run"]
    assert cells["CACHE-3"] == ["not run", "failed"]
    assert cells["TEX-5"][0] == f"{targets[0]['clauses']['TEX-5']['exercised']:,} ✓"


def test_the_page_opens_with_the_verdict_the_causes_and_what_they_rest_on(visit, out):
    page, engine = visit(viewport={"width": 1200, "height": 700}), report_in(out)["targets"][1]
    assert page.locator("h1").inner_text() == "Upload conformance: not conformant, 2 causes"
    overview = page.locator(".overview").nth(1)
    driver, version = engine["bindings"][0]["driver"], engine["libraries"]["moderngl"]
    for fact in (
        engine["date"],
        driver,
        f"moderngl {version}",
        "frame, content, lifetime, picture: not in this run",
    ):
        assert fact in overview.inner_text()
    assert page.locator(".cause").first.bounding_box()["y"] < overview.bounding_box()["y"]


def test_on_a_phone_the_first_screen_has_the_title_the_steps_the_picture_and_the_command(browser, out):
    with browser.new_page(viewport={"width": 390, "height": 700}) as page:
        page.goto((out / "engine/index.html").as_uri())
        boxes = [
            page.locator(f".cause {part}").first.bounding_box()
            for part in ("summary", ".program", "img", ".command")
        ]
    assert max(box["y"] + box["height"] for box in boxes) < 700


def test_every_kind_of_step_has_a_sentence():
    assert SENTENCES.keys() == {*STEP_TYPES, *ENGINE_STEP_TYPES} - {"call"}


def test_every_link_leads_somewhere(visit, out):
    page = visit()
    links = {link.get_attribute("href") for link in page.locator("a[href]").all()}
    causes = [cause for target in report_in(out)["targets"] for cause in target["causes"]]
    files = {cause[key] for cause in causes for key in ("reproducer", "standalone")}
    files |= {cause["reproducer"].replace(".json", ".md") for cause in causes}
    assert {link for link in links if not link.startswith("#")} == files
    assert all((out / file).is_file() for file in files)
    assert [link for link in links - files if page.locator(link).count() != 1] == []
    assert {"#term-cause", "#term-reproducer", "#term-texel", "#term-cache"} <= links


def test_the_keyboard_leads_from_a_cell_to_its_cause_and_closes_it(visit):
    page = visit()
    failure = failure_of(page, "CACHE-3")
    tab_to(page, page.locator(".matrix tr", has_text="CACHE-3 ").locator("a"))
    page.keyboard.press("Enter")
    page.wait_for_function("location.hash === '#cause-2-1'")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    assert not failure.locator(".program").is_visible()


def test_the_keyboard_copies_a_replay_command_that_works(visit, out):
    page = visit()
    failure_of(page, "CACHE-3").locator("summary").first.click()
    tab_to(page, failure_of(page, "CACHE-3").locator(".command"))
    for keys in ("ControlOrMeta+A", "ControlOrMeta+C"):
        page.keyboard.press(keys)
    pasted = page.evaluate_handle("document.body.appendChild(document.createElement('input'))")
    pasted.focus()
    page.keyboard.press("ControlOrMeta+V")
    _, *command = pasted.input_value().split()
    assert command[1].startswith("reproducers/")
    assert "FAILED CACHE-3" in gpuconform(*command, cwd=out).stdout


def test_a_cause_has_its_clause_program_and_pictures(visit, out):
    failure = failure_of(visit(), "CACHE-3")
    found = report_in(out)["targets"][1]["clauses"]["CACHE-3"]["failure"]
    failure.locator("summary").first.click()
    failure.locator(".clause summary").first.click()
    quoted = failure.locator("blockquote").first.inner_text()
    assert CLAUSES["CACHE-3"].text.replace("`", "").split()[:8] == quoted.split()[:8]
    assert failure.locator(".program li").count() == len(found["program"]["steps"])
    assert failure.locator(".program li").last.inner_text() == "Draw with “a”"
    assert failure.locator(".swatch").count() == 2

    width = found["images"]["width"]
    expected, actual = (
        np.frombuffer(bytes.fromhex(found["images"][key]), np.uint8).reshape(-1, width, 4)
        for key in ("expected", "actual")
    )
    shown = []
    for image in failure.locator("img").all():
        data = bytes(image.evaluate("image => [...atob(image.src.split(',')[1])].map((c) => c.charCodeAt())"))
        picture = np.array(Image.open(BytesIO(data)))
        assert image.evaluate("image => image.naturalWidth") == picture.shape[1] > width
        down, across = picture.shape[0] // len(actual), picture.shape[1] // width
        assert (picture[::down, :, 3] == 255).all()
        shown.append(picture[down - 1 :: down, ::across])
    assert [each.tolist() for each in shown[:2]] == [expected.tolist(), actual.tolist()]
    assert (shown[2][..., 0] > 128).tolist() == (expected != actual).any(axis=2).tolist()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_meets_wcag_contrast_in_either_scheme(visit, scheme):
    page = visit(color_scheme=scheme)
    background = luminance(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert (background > 0.5) == (scheme == "light")
    for pair in set(page.evaluate(CONTRASTS)):
        darker, lighter = sorted(map(luminance, pair.split("),")))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


def test_on_a_phone_a_verdict_leads_to_its_cause_and_nothing_is_cut_off(visit):
    page = visit(viewport={"width": 390, "height": 700})
    page.locator(".standing a", has_text="CACHE-3").click()
    assert failure_of(page, "CACHE-3").locator(":target").count() == 1
    assert page.evaluate(CUT_OFF) == []
