"""docs/ci.md and docs/reports.md hold as written."""

import re
import shutil

import pytest
import yaml

from conformance.cli.certify import certify
from conformance.files import settings
from tests.project.test_docs import blocks_of, shell
from tests.reports.targets import RARELY_WRONG, badge_in
from tests.support import ROOT, gpuconform

CI = (ROOT / "docs/ci.md").read_text(encoding="utf-8")


def test_the_commands_run_in_order_and_print_what_is_shown(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    examples = re.findall(r"^\$ (.*)\n([^$]*)", "".join(blocks_of("reports.md", "console")), re.MULTILINE)
    assert examples
    for command, output in examples:
        assert shell(command, tmp_path).endswith(output)


def test_the_settings_and_the_known_failures_keep_a_run_green(tmp_path):
    known, table = blocks_of("ci.md", "toml")
    (tmp_path / "known-failures.toml").write_text(known)
    (tmp_path / "pyproject.toml").write_text(table)
    (tmp_path / "mine.py").write_text(RARELY_WRONG)
    assert gpuconform("certify", "--rounds", 0, cwd=tmp_path).returncode == 0
    assert badge_in(tmp_path / "gpuconform-out") == "passed, with known failures"


@pytest.mark.parametrize(
    "names",
    [
        [name for option in certify.params for name in option.opts],
        settings.KEYS,
        yaml.safe_load((ROOT / "action.yml").read_text())["inputs"],
    ],
    ids=["options", "settings", "inputs"],
)
def test_the_tables_leave_nothing_out(names):
    tables = "".join(line for line in CI.splitlines() if line.startswith("|"))
    assert [name for name in names if f"`{name}`" not in tables] == []
