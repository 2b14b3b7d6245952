"""Writes the list into this folder's page, and the score into the README."""

from collections.abc import Iterator
from pathlib import Path

from evidence.engines.matrix import fill
from evidence.engines.runs import ROOT
from evidence.regressions.entries import regressions

PAGE = Path(__file__).with_name("README.md")


def write_pages() -> None:
    fill(PAGE, "listing", listing())
    fill(ROOT / "README.md", "score", score())


def score() -> Iterator[str]:
    entries = regressions()
    yield (
        f"Of {len(entries)} bugs that engines really shipped, a default run"
        f" [catches {sum(bool(each.caught) for each in entries)}](evidence/regressions/README.md)."
    )


def listing() -> Iterator[str]:
    entries = regressions()
    caught = [each for each in entries if each.caught]
    widened = sum(each.caught == "after widening" for each in caught)
    yield (
        f"A default run catches {len(caught)} of these {len(entries)}. It caught {len(caught) - widened}"
        " before the suite was widened for the misses, which is the better guide to its score on other bugs."
    )
    yield from ("", "| Report | Target and releases | Bug | Result |", "|---|---|---|---|")
    for each in entries:
        result = f"Caught {each.caught}." if each.caught else f"Missed. {each.missed}"
        releases = f"{each.target}, {each.faulty} to {each.fixed}"
        yield f"| [{each.report}]({each.address}) | {releases} | {each.summary} | {result} |"
