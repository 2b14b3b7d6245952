import json
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import moderngl
import pytest
import wgpu

from conformance.audit.page import audit_url
from conformance.audit.rules import Settings
from conformance.browser.launching import open_browser
from conformance.browser.server import serve
from tests.formats.schemas import fitting

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def browser():
    with open_browser() as launched:
        yield launched


@pytest.fixture
def audit_html(browser):
    def run(html, **settings):
        with serve({"/page": html, "/": CHECKOUT / "examples/audit"}) as origin:
            audit = audit_url(browser, f"{origin}/page", "page", Settings(**{"frames": 8, **settings}))
        return fitting(audit, "audit")

    return run


@pytest.fixture(scope="module")
def device():
    return wgpu.gpu.request_adapter_sync().request_device_sync()


@pytest.fixture
def context():
    with moderngl.create_context(standalone=True, backend="egl", require=430) as made:
        yield made
    made.release()


@pytest.fixture
def command(tmp_path):
    """Runs `gpuconform audit` in a scratch folder, after writing the given files there."""

    def run(*arguments, files=None):
        for name, text in (files or {}).items():
            (tmp_path / name).write_text(dedent(text), encoding="utf-8")
        line = [Path(sys.executable).with_name("gpuconform"), "audit", *map(str, arguments)]
        result = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, timeout=120, check=False)
        written = tmp_path / "gpuconform-out/audit.json"
        result.audit = fitting(json.loads(written.read_text()), "audit") if written.exists() else None
        return result

    return run


@pytest.fixture
def summary():
    """An audit's steady calls, bytes and redundant bytes, and then each finding's clause and symptom."""

    def summarize(audit):
        assert audit["notes"] == audit["gaps"] == []
        figures = [audit["steady"][measure] for measure in ("calls", "bytes", "redundant_bytes")]
        return (
            *figures,
            *sorted(f"{finding['clause']} {finding['symptom']}" for finding in audit["findings"]),
        )

    return summarize
