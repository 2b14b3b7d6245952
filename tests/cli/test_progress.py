"""Progress is shown as done out of total, even while one piece of work takes long."""

import re
import sys
import time

import pytest

from conformance.judge.offers import Offer
from conformance.messages import progress
from conformance.run.schedule import Schedule


@pytest.mark.parametrize(
    ("is_terminal", "shown"),
    [(False, r"^\d+ s: shrinking: 1 of 4\n"), (True, r"\[#{5}-{15}\] \d+ s: shrinking: 1 of 4")],
)
def test_it_is_repeated_while_nothing_happens(capsys, monkeypatch, is_terminal, shown):
    monkeypatch.setattr(progress, "SECONDS_IN_A_LOG", 0.25)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    text = ""
    with progress.shown_progress() as note:
        progress.counting(lambda: None, note, "shrinking:", 4)()
        for _ in range(200):
            if len(re.findall(shown, text := text + capsys.readouterr().err, re.M)) < 2:
                time.sleep(0.05)
    assert len(re.findall(shown, text, re.M)) >= 2


def test_the_total_is_the_number_of_batches_that_a_run_has():
    schedule = Schedule(("texture", "lifetime"), rounds=1)
    assert schedule.count(lambda _: [Offer()]) == len(list(schedule))
