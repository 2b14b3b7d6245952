"""Prints every speed ratio, or those of the modules named. Each ratio is measured within one run."""

import sys
from importlib import import_module

MODULES = ("suite", "rounds", "failing", "wgpu_queue", "wrappers", "audit")

for module in sys.argv[1:] or MODULES:
    for figure in import_module(f"evidence.bench.{module}").measure():
        print(figure, flush=True)
