"""Adds one test for each clause of each target named with --gpuconform, and the `gpu_audit` fixture.

Every pytest run on the machine loads this module, so it imports nothing of the suite until it is asked to.
"""

from collections.abc import Iterator
from types import ModuleType
from typing import TYPE_CHECKING

import pytest

from gpuconform import ROOT, load

if TYPE_CHECKING:
    from conformance.audit.python.recorder import Recording


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("gpuconform")
    group.addoption(
        "--gpuconform",
        action="append",
        default=[],
        metavar="TARGET",
        help="test this target, one test for each clause",
    )
    group.addoption(
        "--gpuconform-args",
        default="",
        metavar="ARGS",
        help='more arguments for `gpuconform certify`, as in --gpuconform-args="--seed 7"',
    )
    parser.addini("gpuconform_targets", type="linelist", help="targets to test if --gpuconform names none")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(
    session: pytest.Session, config: pytest.Config, items: list[pytest.Item]
) -> None:
    """First, so that -k and -m see these tests too."""
    if config.getoption("gpuconform") or config.getini("gpuconform_targets"):
        path = ROOT / "conformance/pytest_plugin/clauses.py"
        items.extend(
            session.genitems(_Clauses.from_parent(session, path=path, name="gpuconform", nodeid="gpuconform"))
        )


class _Clauses(pytest.Module):
    def _getobj(self) -> ModuleType:
        return load("conformance.pytest_plugin.clauses", [self.config.rootpath])


@pytest.fixture
def gpu_audit(pytestconfig: pytest.Config) -> Iterator["Recording"]:
    """Records the test's uploads on wgpu-py and moderngl, as `conformance.audit.recording` does."""
    with load("conformance.audit", [pytestconfig.rootpath]).recording() as audit:
        yield audit
