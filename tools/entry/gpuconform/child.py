"""What `command_line` starts."""

import os
import sys
from pathlib import Path

from gpuconform import load

if __name__ == "__main__":
    _, module, places, *arguments = sys.argv
    load(module, map(Path, filter(None, places.split(os.pathsep)))).main(*arguments)
