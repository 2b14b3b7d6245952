import re
import subprocess
import sys

import pytest

from conformance.files.spec import CLAUSES, KINDS

FOUR_THIRDS = """
from backends.texture import *

class Mine(Texture):
    @property
    def byte_length(self):
        size = super().byte_length
        return 16 * self.width * self.height // 3 if size and self.mipmaps else size
"""
# The examples of TEX-17 have mipmaps, so the wrong sum hides that clause from a run this short.
TEXTURE_CLAUSES = sum(id.startswith("TEX-") and "TEX-17" not in id for id in CLAUSES)
LAYER_CLAUSES = len(KINDS["array"].clauses)


def run_pytest(directory, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True, timeout=300).stdout


@pytest.mark.parametrize("workers", ["0", "2"])
def test_each_clause_is_a_test_with_or_without_xdist(tmp_path, workers):
    (tmp_path / "mine.py").write_text(FOUR_THIRDS)
    output = run_pytest(
        tmp_path,
        "--gpuconform=mine.py:Mine",
        "--gpuconform-args=--rounds 0",
        "-k",
        "TEX- and not TEX-17",
        "-n",
        workers,
    )
    assert f"1 failed, {TEXTURE_CLAUSES - 1 - LAYER_CLAUSES} passed, {LAYER_CLAUSES} skipped" in output
    assert "test_clause[mine.py:Mine-texture-TEX-6]" in output
    [reproducer] = re.findall(r"gpuconform replay (\S+)", output)[:1]
    assert (tmp_path / reproducer).is_file()


def test_a_target_that_cannot_load_fails_its_tests(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\ngpuconform_targets = missing.py:Mine\n")
    output = run_pytest(tmp_path, "-k", "TEX-5")
    assert "no such file: missing.py" in output
    assert "1 failed" in output


def test_the_plugin_imports_nothing_until_it_is_used(tmp_path):
    test = """
import sys

def test_modules():
    packages = ("conformance", "refmodel", "backends", "numpy")
    ours = {name for name in sys.modules if name.startswith(packages)}
    assert ours == set()
"""
    (tmp_path / "test_modules.py").write_text(test)
    assert "1 passed" in run_pytest(tmp_path)


def test_the_audit_fixture_asserts_a_budget(tmp_path):
    test = """
import moderngl

def test_budget(gpu_audit):
    buffer = moderngl.create_context(standalone=True, backend="egl").buffer(reserve=64)
    for _ in range(12):
        buffer.write(bytes(range(64)))
        gpu_audit.mark_frame()
    assert gpu_audit.report()["steady"]["redundant_bytes"] == 64
"""
    (tmp_path / "test_budget.py").write_text(test)
    assert "1 passed" in run_pytest(tmp_path)
