"""Runs that several tests read and none changes."""

import pytest

from conformance.browser.launching import open_browser
from tests.reports.targets import RIGHT, WRONG_ID, certify


def run_once(factory, source):
    directory = factory.mktemp("run")
    result = certify(
        directory, source, "--rounds", "10", "--verbose", env={"GITHUB_STEP_SUMMARY": "summary.md"}
    )
    result.directory, result.out = directory, directory / "out"
    return result


@pytest.fixture(scope="session")
def passing(tmp_path_factory):
    return run_once(tmp_path_factory, RIGHT)


@pytest.fixture(scope="session")
def failing(tmp_path_factory):
    return run_once(tmp_path_factory, WRONG_ID)


@pytest.fixture(scope="module")
def browser():
    with open_browser() as launched:
        yield launched
