import json
import tomllib

import pytest
import tomlkit

from tests.reports.targets import (
    RARE_PROGRAM,
    RARELY_WRONG,
    RIGHT,
    TARGET,
    WRONG_ID,
    badge_in,
    cases_in,
    certify,
    refusal,
    target_in,
)
from tests.support import gpuconform

READ, WRITE = "--known-failures=known.toml", "--write-known-failures=known.toml"
REASON = "Ticket 12: '''quoted''', \"twice\",\non two lines, in Ελληνικά \\"
BY_HAND = {"clause": "TEX-1", "reason": REASON}
RARE = {"clause": "TEX-5", "target": TARGET, "reason": "rare", "reproducer": json.dumps(RARE_PROGRAM)}


def list_as_known(directory, *entries):
    (directory / "known.toml").write_text(tomlkit.dumps({"known": entries}), encoding="utf-8")


def entries_in(directory):
    return tomllib.loads((directory / "known.toml").read_text(encoding="utf-8")).get("known", [])


def test_a_file_written_from_a_run_keeps_it_green_but_earns_no_certificate(tmp_path):
    assert certify(tmp_path, WRONG_ID, WRITE).returncode == 1
    [entry] = entries_in(tmp_path)
    assert (entry["clause"], entry["target"]) == ("TEX-1", TARGET)
    assert (
        json.loads(entry["reproducer"])
        == target_in(tmp_path / "out")["clauses"]["TEX-1"]["failure"]["program"]
    )

    result = certify(tmp_path, WRONG_ID, READ, "--seed", 5, "--rounds", 1)
    assert (result.returncode, target_in(tmp_path / "out")["certified"]) == (0, [])
    assert result.stdout.startswith(f"{TARGET}: passed, with known failures; ")
    assert badge_in(tmp_path / "out") == "passed, with known failures"
    assert cases_in(tmp_path / "out")["TEX-1"] == ("skipped", f"known: {entry['reason']}")
    result = gpuconform("verify", "out", cwd=tmp_path)
    assert (result.returncode, "The report holds" in result.stdout) == (0, True)


@pytest.mark.parametrize("seed", [1, 2])
def test_the_reproducer_alone_decides_whether_an_entry_is_stale(tmp_path, seed):
    list_as_known(tmp_path, RARE)
    arguments = (READ, "--seed", seed, "--rounds", 1)
    assert certify(tmp_path, RARELY_WRONG, *arguments).returncode == 0
    assert target_in(tmp_path / "out")["certified"] == []

    result = certify(tmp_path, RIGHT, *arguments)
    assert (result.returncode, "no longer fails; remove its entry" in result.stdout) == (1, True)
    assert cases_in(tmp_path / "out")["TEX-5"][0] == "failure"


def test_without_a_reproducer_the_fixed_programs_decide(tmp_path):
    list_as_known(tmp_path, BY_HAND)
    assert [certify(tmp_path, source, READ).returncode for source in (WRONG_ID, RIGHT)] == [0, 1]


def test_an_entry_covers_only_its_own_clause_and_target(tmp_path):
    list_as_known(tmp_path, RARE, BY_HAND | {"target": "another"})
    result = certify(tmp_path, RARELY_WRONG + WRONG_ID.removeprefix(RIGHT), READ)
    assert (result.returncode, "FAILED TEX-1" in result.stdout, "FAILED TEX-5" in result.stdout) == (
        1,
        True,
        False,
    )


def test_clauses_that_a_known_failure_hides_are_written_too(tmp_path):
    source = RIGHT + "    def mark_dirty(self, region=None): raise OSError\n"
    certify(tmp_path, source, WRITE)
    assert any(entry["reason"].startswith("masked by") for entry in entries_in(tmp_path))
    assert certify(tmp_path, source, READ, "--rounds", 1).returncode == 0


def test_writing_again_keeps_reasons_and_the_entries_that_were_not_judged(tmp_path):
    unjudged = [{"clause": "CACHE-3", "reason": "every target's"}, BY_HAND | {"target": "another"}]
    list_as_known(tmp_path, *unjudged, BY_HAND | {"target": TARGET}, RARE)
    result = certify(tmp_path, WRONG_ID, WRITE)
    *kept, renewed = entries_in(tmp_path)
    assert kept == unjudged
    assert (renewed["clause"], renewed["reason"], "reproducer" in renewed) == ("TEX-1", REASON, True)
    assert f"Removed TEX-5 for {TARGET}, which is stale. Its reason was: rare" in result.stdout


def test_an_entry_whose_reproducer_passes_gets_a_new_one_and_keeps_its_reason(tmp_path):
    general = {"clause": "TEX-5", "reason": "every other target's"}
    list_as_known(tmp_path, general, RARE)
    source = RARELY_WRONG.replace("== 12347", "== 32768")
    result = certify(tmp_path, source, WRITE)
    assert (result.returncode, "its entry has no reproducer that does" in result.stdout) == (1, True)
    kept, renewed = [entry for entry in entries_in(tmp_path) if entry["clause"] == "TEX-5"]
    assert (kept, renewed["reason"], "32768" in renewed["reproducer"]) == (general, "rare", True)
    assert certify(tmp_path, source, READ).returncode == 0


def test_an_entry_for_every_target_narrows_to_those_that_still_fail(tmp_path):
    list_as_known(tmp_path, BY_HAND)
    (tmp_path / "right.py").write_text(RIGHT)
    certify(tmp_path, WRONG_ID, "right.py:Texture", WRITE)
    assert [(entry["target"], entry["reason"]) for entry in entries_in(tmp_path)] == [(TARGET, REASON)]


def test_the_file_reads_as_people_save_it(tmp_path):
    reason = "see\u00a0#12 \U0001f469\u200d\U0001f52c"
    text = (
        f"# ours\r\n\r\n[[Known]]\r\nClause = ' tex-1'\r\nTARGET = '{TARGET.upper()} '\r\nreason = '{reason}'"
    )
    (tmp_path / "known.toml").write_text(text, encoding="utf-8-sig", newline="")
    result = certify(tmp_path, WRONG_ID, READ, "--verbose")
    assert (result.returncode, f"TEX-1 ({reason})" in result.stdout) == (0, True)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"clause": "CAHCE-3", "reason": "why"}, "unknown clause 'CAHCE-3'; did you mean CACHE-3?"),
        ({"clause": "TEX-2", "reason": " "}, "it needs a reason"),
        ({"clause": "TEX-2", "raeson": "why"}, "unknown key 'raeson'; did you mean reason?"),
        ({"clause": "TEX-2", "reason": "one", "Reason": "two"}, "reason is given twice"),
        (BY_HAND, "TEX-1 for every target is listed twice"),
        (RARE | {"clause": "CACHE-3"}, "CACHE-3 is of the cache profile, and its reproducer is not"),
        (RARE | {"reproducer": RARE["reproducer"][:-5]}, "reproducer: not valid JSON"),
        (RARE | {"reproducer": RARE["reproducer"].replace("12347", "9" * 30)}, "step 1: Integer exceeds"),
    ],
    ids=range(8),
)
def test_a_bad_entry_is_refused_with_its_place_and_the_file_is_left_alone(tmp_path, entry, cause):
    list_as_known(tmp_path, BY_HAND, entry)
    assert f"known.toml: entry 2: {cause}" in refusal(certify(tmp_path, RIGHT, WRITE))
    assert entries_in(tmp_path) == [BY_HAND, entry]
