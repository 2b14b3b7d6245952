"""What the shrinker keeps, and that no program of a run makes a driver allocate gigabytes."""

from conformance.run.schedule import Schedule
from conformance.run.shrink import shrink
from refmodel import count_call


def _shrunk(size, least):
    call = {"call": "bufferData", "args": ["ARRAY_BUFFER", size, "STATIC_DRAW"], "unbound": True}
    tried = []

    def attempt(program):
        tried.extend(program["steps"])
        return program if program["steps"][0]["args"][1] >= least else None

    [step] = shrink({"profile": "counters", "api": "webgl", "steps": [call]}, attempt)["steps"]
    return step, tried


def test_a_small_call_loses_what_its_failure_does_not_need():
    step, _ = _shrunk(2**32, least=3)
    assert step == {"call": "bufferData", "args": ["ARRAY_BUFFER", 3, "STATIC_DRAW"]}


def test_a_huge_call_is_never_given_a_destination():
    step, tried = _shrunk(2**32, least=2**31)
    assert step["args"][1] == 2**31
    assert all(each.get("unbound") for each in tried)


def test_every_huge_webgl_call_of_a_run_has_no_destination():
    programs = [program for batch in Schedule(("counters",), rounds=2) for program in batch.programs]
    calls = [step for each in programs if each["api"] == "webgl" for step in each["steps"] if "call" in step]
    huge = [call for call in calls if count_call(call).bytes >= 2**28]
    assert huge
    assert [call for call in huge if not call.get("unbound")] == []
