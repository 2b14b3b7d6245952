"""Joins the reports of shards, or of different targets, into one."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import get_args

from conformance.files.report import (
    BindingRecord,
    ClauseResult,
    Code,
    Report,
    TargetResult,
)
from conformance.files.spec import KINDS
from conformance.messages.errors import CannotJudge
from conformance.reports.causes import causes_of, drawback, merged_causes
from conformance.reports.verdict import conclude, is_shard
from refmodel.core.ladders import Ladder


def merge(reports: Sequence[Report]) -> Report:
    runs: defaultdict[tuple[str, ...], list[TargetResult]] = defaultdict(list)
    for report in reports:
        for target in report.targets:
            # A shard that was interrupted early has not learnt its target's name.
            name = "" if is_shard(target) else target.name
            runs[name, target.target, target.adapter or "", target.api or "", target.browser or ""].append(
                target
            )
    return conclude([_merged(sorted(shards, key=attrgetter("shard"))) for shards in runs.values()])


def _merged(shards: list[TargetResult]) -> TargetResult:
    first = shards[0]
    if fault := _misfit(shards):
        raise CannotJudge(f"{first.name}: {fault}")
    # Machines of one CI matrix may differ in their drivers, and the certificate names them all.
    parts = [binding for shard in shards for binding in shard.bindings]
    bindings = {repr(whole): whole for whole in (_with_all_covered(each, parts) for each in parts)}
    merged = first.model_copy()
    merged.shard = 1, 1
    merged.bindings = list(bindings.values())
    merged.calls = sum(shard.calls for shard in shards)
    merged.problems = sorted({problem for shard in shards for problem in shard.problems})
    merged.clauses = {id: _merged_clause([shard.clauses[id] for shard in shards]) for id in first.clauses}
    if len(shards) > 1:
        merged.causes = merged_causes([causes_of(shard) for shard in shards])
        merged.date = max(filter(None, (shard.date for shard in shards)), default=None)
    if first.code:
        merged.code = Code.of({name: each for shard in shards for name, each in _files(shard).items()})
    if first.libraries is not None:
        merged.libraries = dict(sorted(each for shard in shards for each in (shard.libraries or {}).items()))
    return merged


def _files(target: TargetResult) -> dict[str, str]:
    return target.code.files if target.code else {}


def _other_version(shards: list[TargetResult]) -> str | None:
    """Each shard may have loaded parts that the others never needed."""
    for parts, what in ((_files, "the code of"), (lambda shard: shard.libraries or {}, "the version of")):
        seen: dict[str, tuple[str, int]] = {}
        for index, shard in enumerate(shards, 1):
            for name, value in parts(shard).items():
                earlier, other = seen.setdefault(name, (value, index))
                if earlier != value:
                    return f"shards {other} and {index} ran different versions: {what} {name:.80} differs"
    return None


def _with_all_covered(binding: BindingRecord, parts: list[BindingRecord]) -> BindingRecord:
    """A kind is covered, and a rung climbed, if it was in any shard."""
    merged = binding.model_copy(deep=True)
    own = [each for each in parts if (each.profile, each.api) == (binding.profile, binding.api)]
    if merged.programs is not None:
        merged.programs = sum(each.programs or 0 for each in own)
    reaches = [each.reach for each in own if each.reach]
    ladders = dict.fromkeys([*get_args(Ladder), *(name for reach in reaches for name in reach)])
    highest = {name: max((reach.get(name, 0) for reach in reaches), default=0) for name in ladders}
    merged.reach = {name: rung for name, rung in highest.items() if rung} or None
    if kinds := merged.kinds:
        alike = [each.kinds for each in own]
        kinds.covered = [name for name in KINDS if any(each and name in each.covered for each in alike)]
        kinds.unexercised = [name for name in kinds.unexercised if name not in kinds.covered]
        failed = {name for each in alike if each for name in each.failed or ()}
        kinds.failed = [name for name in kinds.unexercised if name in failed] or None
    return merged


def _misfit(shards: list[TargetResult]) -> str | None:
    """Why these are not the parts of one run, each once."""
    count = shards[0].shard[1]
    indexes = [shard.shard[0] for shard in shards]
    if any(shard.shard[1] != count for shard in shards):
        return "the reports split the run into different numbers of shards"
    if len(set(indexes)) < len(indexes):
        return f"{'a shard' if count > 1 else 'this target'} is given twice"
    if missing := sorted(set(range(1, count + 1)) - set(indexes)):
        return f"missing shard {', '.join(f'{index}/{count}' for index in missing[:10])}"
    for index, shard in enumerate(shards, 1):
        if count > 1 and not shard.complete:
            return f"shard {index}/{count} was interrupted; run it again"
        common = _common_facts(shard)
        if differing := [key for key, value in _common_facts(shards[0]).items() if common.get(key) != value]:
            return (
                f"shard {index}/{count} is of another run than shard 1/{count}: they differ in {differing[0]}"
            )
    return _other_version(shards)


def _common_facts(shard: TargetResult) -> dict[str, object]:
    return {
        **dict(shard.run),
        "name": shard.name,
        "clauses": list(shard.clauses),
        "capabilities": [(each.profile, each.api, sorted(each.lacks)) for each in shard.bindings],
        "kinds": [each.kinds and sorted(each.kinds.lacking) for each in shard.bindings],
        "known failures": (
            {
                id: each.known.reproducer
                for id, each in shard.clauses.items()
                if each.known and not each.known.by_cause
            },
            [each.entry for each in shard.entries or ()],
        ),
        "whether they record the target's code": bool(shard.code),
    }


def _merged_clause(results: list[ClauseResult]) -> ClauseResult:
    merged = results[0].model_copy(deep=True)
    merged.exercised = sum(result.exercised for result in results)
    merged.failures = sum(result.failures for result in results)
    merged.unobserved = next(filter(None, (result.unobserved for result in results)), None)
    new = [result.failure for result in results if result.failure and not result.known]
    if failures := new or [result.failure for result in results if result.failure]:
        merged.failure = min(failures, key=drawback)
    known = [] if new else [result.known for result in results if result.known]
    # One with a reproducer says the same in every shard, and one without depends on the shard's programs.
    merged.known = min(known, key=lambda each: not each.reproducer).model_copy() if known else None
    merged.stale = False if known else None
    if merged.known:
        merged.known.retried = any(each.retried for each in known) and not (
            merged.unobserved and not merged.known.reproducer
        )
        merged.known.fails = any(each.fails for each in known)
    return merged
