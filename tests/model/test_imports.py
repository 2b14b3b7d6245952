"""The model can be read, and used, with nothing installed."""

import ast
import sys

from tests.model.standards import ROOT


def test_the_model_imports_only_the_standard_library():
    imported = set()
    for path in (ROOT / "refmodel").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names == {"refmodel"}
