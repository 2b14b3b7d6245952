"""Faulty targets, and ways to run them. A bare Texture class is the quickest kind.

Each fault shows in an example of SPEC.md or in a program given here, so no test depends on what is drawn.
"""

import json
from xml.etree import ElementTree

from tests.support import ROOT, gpuconform

SAMPLES = ROOT / "tests/formats"
TARGET = "mine.py:Texture"
RIGHT = """
import backends.texture
from backends.texture import *

class Texture(backends.texture.Texture):
    pass
"""
# Fails TEX-1, and nothing else.
WRONG_ID = RIGHT + "    id = property(lambda self: super().id.replace('texture', 'image'))\n"
# Fails TEX-5, but only on RARE_PROGRAM.
RARELY_WRONG = (
    RIGHT + "    byte_length = property(lambda self: super().byte_length + (self.width == 12347))\n"
)
RARE_PROGRAM = {
    "profile": "texture",
    "steps": [{"op": "create", "texture": "a", "source": {"width": 12347, "height": 1}}],
}
# Fails CACHE-3 with texels to show.
STALE_TEXELS = """
from backends.targets.moderngl import ModernglTarget

class Engine(ModernglTarget):
    name = "my-engine"

    class Texture(ModernglTarget.Texture):
        def get_dirty_region(self, since):
            return super().get_dirty_region(max(since, self.version - 1))
"""


def certify(directory, source, *arguments, env=None):
    """A later --rounds or --out among the arguments wins."""
    (directory / "mine.py").write_text(source, encoding="utf-8")
    defaults = ("--profile", "texture", "--rounds", "0", "--out", "out")
    return gpuconform("certify", TARGET, *defaults, *arguments, cwd=directory, env=env)


def report_in(directory):
    return json.loads((directory / "report.json").read_text())


def target_in(directory):
    [target] = report_in(directory)["targets"]
    return target


def badge_in(directory):
    label = ElementTree.parse(directory / "badge.svg").getroot().get("aria-label")
    return label.partition(": ")[2]


def cases_in(directory):
    """By the first word of a case's name: the tag and message of its first child."""
    return {
        case.get("name").split()[0]: (case[0].tag, case[0].get("message")) if len(case) else None
        for case in ElementTree.parse(directory / "junit.xml").iter("testcase")
    }


def refusal(result):
    """The message of a command that could not judge."""
    assert (result.returncode, "Traceback" in result.stderr) == (2, False), result.stdout + result.stderr
    return result.stderr
