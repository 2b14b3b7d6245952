"""One driver's process: `python -m evidence.drivers.worker MODULE` reads requests and prints what it saw."""

import json
import resource
import sys
from importlib import import_module

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    json.dump(import_module(f"evidence.drivers.{sys.argv[1]}").observe(json.load(sys.stdin)), sys.stdout)
