"""Prints every speed ratio, or those of the modules named. Each ratio is measured within one run."""

import sys
from importlib import import_module

MODULES = ("suite", "failing", "browser", "wgpu_queue", "wrappers", "audit")

for module in sys.argv[1:] or MODULES:
    for name, ratio, goal in import_module(f"evidence.bench.{module}").measure():
        relation, _, bound = goal.partition(" ")
        is_missed = bound and (ratio < float(bound) if relation == "≥" else ratio > float(bound))
        print(
            f"{name:<72} {ratio:7.2f}×  {goal if bound else ''}{'  missed' if is_missed else ''}", flush=True
        )
