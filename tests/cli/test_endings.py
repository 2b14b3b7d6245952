"""A target or a browser that ends at an awkward moment still gives its own error."""

import selectors
import shlex
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from conformance.browser.launching import open_browser
from conformance.messages.errors import CannotJudge
from conformance.workers.process import TargetProcess
from conformance.workers.provenance import Provenance
from conformance.workers.targets import Target


def test_a_reply_just_before_the_exit_is_read(monkeypatch):
    select = selectors.DefaultSelector.select

    def select_then_stall(self, timeout):
        """As on a busy machine: the target replies and exits after the wait has timed out."""
        ready = select(self, timeout)
        time.sleep(0 if ready else 1)
        return ready

    monkeypatch.setattr(selectors.DefaultSelector, "select", select_then_stall)
    script = """sleep 0.4; echo '{"type": "error", "message": "last words"}'"""
    target = Target(shlex.join(["sh", "-c", script]), is_command=True)
    process = TargetProcess(target, threading.Event(), Provenance(target))
    with closing(process), pytest.raises(CannotJudge, match="did not load: last words"):
        process.shake_hands(timeout=30)


def test_a_browser_that_ends_before_its_page_opens_is_no_verdict():
    def open_page_too_late():
        with open_browser() as browser:
            browser.close()
            browser.new_page()

    # A thread has one Playwright at most, and a fixture may hold this one's.
    with ThreadPoolExecutor(1) as thread, pytest.raises(CannotJudge, match=r"Chromium failed: .* closed"):
        thread.submit(open_page_too_late).result()
