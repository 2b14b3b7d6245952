"""Prints the oldest allowed version of each dependency, with those of the named extras."""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = [each for name in sys.argv[1:] for each in project["optional-dependencies"][name]]
print(*(re.sub(r">=([^,]+).*", r"==\1", each) for each in (*project["dependencies"], *extras)))
