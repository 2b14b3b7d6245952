"""The page's watchers, on a real context and device: sizes, lifetimes and what a draw had bound."""

import json
import subprocess

import pytest

from conformance.audit.page_agent import BUNDLE
from conformance.browser.launching import open_browser
from conformance.browser.server import serve
from conformance.observe.web import DIRECTORY, format_tables
from tests.audit.test_webgl import PRELUDE
from tests.support import ROOT

WATCH = f"""async () => {{
  const {{watch, ownerOf}} = await import("/web/watch.js");
  window.live = (handle) => Object.values(ownerOf(handle).live());
  window.ended = [];
  watch({json.dumps(format_tables())}, {{
    ended: (resource) => ended.push(resource.state),
    drew: (pass, instances, bindings) => (window.bound = bindings().flatMap((it) => it.resource ?? [])),
  }});
}}"""


@pytest.fixture(scope="module")
def page():
    with serve({"/": "<!doctype html>", "/web/": DIRECTORY}) as origin, open_browser() as browser:
        tab = browser.new_page()
        tab.goto(origin)
        tab.evaluate(WATCH)
        yield tab


def test_webgl_storage_is_followed_until_its_context_is_lost(page):
    assert page.evaluate(f"""() => {{ {PRELUDE}
      const seen = [], note = () => seen.push(live(gl)), CUBE = gl.TEXTURE_CUBE_MAP;
      const first = buffer(64); note();
      gl.bufferData(AB, 16, USE); note();
      gl.deleteBuffer(first); gl.bindTexture(CUBE, gl.createTexture());
      gl.texStorage2D(CUBE, 2, gl.RGBA16F, 2, 2); note();
      gl.getExtension("WEBGL_lose_context").loseContext(); note();
      return seen;
    }}""") == [[1, 64], [1, 16], [1, 6 * 5 * 8], [0, 0]]


def test_a_draw_is_seen_to_use_a_deleted_texture(page):
    assert page.evaluate(f"""() => {{ {PRELUDE}
      program(SAMPLE); gl.deleteTexture(texture()); draw();
      return bound.map((it) => [it.state, it.bytes]);
    }}""") == [["deleted", 64]]


def test_webgpu_storage_left_to_the_collector_is_collected_and_still_counts(page):
    made = page.evaluate("""async () => {
      window.device = await (await navigator.gpu.requestAdapter()).requestDevice();
      device.createBuffer({size: 16, usage: 8}).destroy();
      device.createTexture({size: [4, 4, 3], mipLevelCount: 2, format: "depth32float", usage: 4});
      ended.length = 0;
      return live(device);
    }""")
    page.request_gc()
    page.wait_for_function("ended.includes('collected')")
    assert page.evaluate("live(device)") == made == [1, 3 * 20 * 4]
    assert page.evaluate("device.destroy(), live(device)") == [0, 0]


def test_the_agent_is_bundled_from_the_present_sources():
    fresh = subprocess.check_output(["npm", "run", "--silent", "print-bundle"], cwd=ROOT, text=True)
    is_current = fresh == BUNDLE.read_text(encoding="utf-8")
    assert is_current, "run `npm run bundle`"
