"""--shard and `gpuconform report`."""

import json

import pytest
import tomlkit

from tests.reports.targets import (
    RARE_PROGRAM,
    RIGHT,
    TARGET,
    WRONG_ID,
    badge_in,
    certify,
    refusal,
    report_in,
    target_in,
)
from tests.support import ROOT, gpuconform

SHARDS = ("1", "2", "3")


def verdicts(out):
    """All but the reproducers, any of which shows its clause's failure."""
    target = target_in(out)
    for result in target["clauses"].values():
        result["failure"] = "failure" in result
    target["causes"] = [cause["clauses"] for cause in target["causes"]]
    return target


def run_shards(directory, source, *arguments):
    return [
        certify(directory, source, "--rounds", 10, "--shard", f"{index}/3", "--out", index, *arguments)
        for index in SHARDS
    ]


def merge(directory, *reports):
    return gpuconform("report", *reports, "--out", "merged", cwd=directory)


@pytest.fixture(scope="module")
def sharded(tmp_path_factory):
    directory = tmp_path_factory.mktemp("shards")
    assert [result.returncode for result in run_shards(directory, RIGHT)] == [0, 0, 0]
    return directory


def test_three_shards_merged_in_any_order_are_the_report_of_one_run(passing, sharded):
    assert merge(sharded, "3", "1/report.json", "2").returncode == 0
    assert report_in(sharded / "merged") == report_in(passing.out)
    assert gpuconform("verify", "merged", cwd=sharded).returncode == 0
    assert len(list(sharded.glob("merged/programs-*"))) == 1


def test_a_shard_by_itself_does_a_part_and_earns_no_certificate(passing, sharded):
    target = target_in(sharded / "2")
    parts = [target_in(sharded / shard)["calls"] for shard in "123"]
    assert (min(parts) > 0, sum(parts)) == (True, target_in(passing.out)["calls"])
    assert (target["certified"], badge_in(sharded / "2")) == ([], "shard 2/3, no certificate")


def test_failures_and_stale_entries_come_out_of_shards_as_out_of_one_run(tmp_path):
    entries = [{"clause": "TEX-5", "reproducer": json.dumps(RARE_PROGRAM)}, {"clause": "TEX-6"}]
    (tmp_path / "known.toml").write_text(
        tomlkit.dumps({"known": [each | {"reason": "why"} for each in entries]})
    )
    run_shards(tmp_path, WRONG_ID, "--known-failures=known.toml")
    whole = certify(tmp_path, WRONG_ID, "--rounds", 10, "--known-failures=known.toml")
    assert (merge(tmp_path, *SHARDS).returncode, whole.returncode) == (1, 1)
    merged = verdicts(tmp_path / "merged")
    assert merged == verdicts(tmp_path / "out")
    assert [id for id, result in merged["clauses"].items() if result.get("stale")] == ["TEX-5", "TEX-6"]
    assert len(list(tmp_path.glob("merged/reproducers/*-TEX-1.json"))) == 1


@pytest.mark.parametrize(
    ("reports", "cause"), [("13", "missing shard 2/3"), ("1223", "a shard is given twice")]
)
def test_each_shard_is_needed_once(sharded, reports, cause):
    assert f"{TARGET}: {cause}" in refusal(merge(sharded, *reports))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--shard=3/3", "--seed=1"], "shard 3/3 is of another run than shard 1/3: they differ in seed"),
        (["--shard=3/4"], "different numbers of shards"),
    ],
    ids=["seed", "split"],
)
def test_a_shard_of_another_run_is_refused(sharded, tmp_path, arguments, cause):
    certify(tmp_path, RIGHT, "--rounds", 10, *arguments)
    assert cause in refusal(merge(tmp_path, sharded / "1", sharded / "2", "out"))
    assert not list(tmp_path.glob("merged/*"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--shard=4/3"], "is not I/N"), (["--shard=1/2", "--time-budget=9"], "neither --time-budget")],
)
def test_a_split_that_could_not_be_merged_is_refused(tmp_path, arguments, cause):
    assert cause in refusal(certify(tmp_path, RIGHT, *arguments))


def test_different_backends_merge_into_one_report(failing, tmp_path):
    perl = f"perl '{ROOT}/examples/texture.pl'"
    gpuconform("certify", "--command", perl, "--profile=texture", "--out=perl", cwd=tmp_path)
    assert badge_in(tmp_path / "perl") == "certified: texture (self-reported)"
    assert merge(tmp_path, "perl", failing.out).returncode == 1
    assert report_in(tmp_path / "merged")["targets"] == [target_in(tmp_path / "perl"), target_in(failing.out)]
    assert badge_in(tmp_path / "merged") == "not conformant"
    assert gpuconform("verify", "merged", "--command", perl, cwd=tmp_path).returncode == 0
    result = gpuconform("diff", "merged", "perl", cwd=tmp_path)
    assert (result.returncode, f"{TARGET} target: present → absent" in result.stdout) == (1, True)
