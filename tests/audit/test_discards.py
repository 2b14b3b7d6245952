"""Each language has a ledger of its own, and both must remember discarded content alike."""

import json
import subprocess

import pytest

from conformance.audit import rules
from conformance.audit.python.discards import Discards
from tests.support import ROOT

LAST, MOST = rules.RECREATED_FRAMES, rules.RECREATED_MOST_KEPT
# The digest and the frame of each discard, and of each claim with its answer.
SCENARIOS = {
    "each copy serves once": ([(1, 0), (1, 0)], [(1, 1, True), (1, 1, True), (1, 1, False), (2, 1, False)]),
    "it is forgotten in time": ([(1, 0), (2, 0)], [(1, LAST, True), (2, LAST + 1, False)]),
    "the oldest serves first": ([(1, 0), (1, 50)], [(1, LAST, True), (1, LAST + 50, True)]),
    "one that is too old is passed over": ([(1, 0), (1, 50)], [(1, LAST + 1, True), (1, LAST + 1, False)]),
    "copies count towards the cap": ([(1, 0), *[(2, 0)] * MOST], [(1, 0, False), (2, 0, True)]),
}
IN_NODE = """
import { readFileSync } from "node:fs";
import { discard, wasDiscarded } from "./discards.js";
import { options, progress } from "./progress.js";
const [rules, discards, claims] = JSON.parse(readFileSync(0));
options.rules = rules;
const at = (work) => ([digest, frame]) => ((progress.frame = frame), work(String(digest)));
discards.forEach(at(discard));
console.log(JSON.stringify(claims.map(at(wasDiscarded))));
"""


def in_python(discards, claims):
    ledger = Discards()
    for digest, frame in discards:
        ledger.add(digest, frame)
    return [ledger.claim(digest, frame) for digest, frame, _ in claims]


def in_javascript(discards, claims):
    given = json.dumps([{"RECREATED_FRAMES": LAST, "RECREATED_MOST_KEPT": MOST}, discards, claims])
    command = ["node", "--input-type=module", "--eval", IN_NODE]
    return json.loads(
        subprocess.check_output(command, input=given, text=True, cwd=ROOT / "conformance/audit/agent")
    )


@pytest.mark.parametrize("answers", [in_python, in_javascript])
@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario(name, answers):
    discards, claims = SCENARIOS[name]
    assert answers(discards, claims) == [expected for *_, expected in claims]
