"""Writes the listings of this folder's pages, and the README's headline."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from conformance.files.programs import ProfileName
from conformance.files.report import ClauseResult, TargetResult
from conformance.files.spec import CLAUSES
from conformance.messages.errors import CannotJudge
from conformance.reports.store import read_report
from conformance.reports.verdict import CONFORMANT, is_shard, shallowness
from evidence.engines.firefox import EXPLANATIONS, differences, kinds_lost, unexplained
from evidence.engines.kinds import PLAIN, Standing, standing_of
from evidence.engines.libraries import Defect, Library, defects_named_in, libraries
from evidence.engines.runs import ENGINES, FIREFOX_OUT, IN_FIREFOX, OUT, ROOT

PROFILES: tuple[ProfileName, ...] = ("picture", "content", "lifetime")
PAGE = Path(__file__).with_name("README.md")


@click.command(help=__doc__)
@click.option("--firefox", is_flag=True, help="Compare the runs in Firefox too.")
def write_pages(firefox: bool) -> None:
    targets = [_whole_run(name) for name in ENGINES]
    fill(PAGE, "matrix", _matrix(targets))
    fill(PAGE, "designs", _designs(targets))
    fill(PAGE, "hunts", hunts())
    fill(PAGE.with_name("defects.md"), "defects", defects())
    fill(ROOT / "README.md", "headline", headline())
    if firefox:
        pairs = [(each, _in_firefox(each)) for each in targets if each.target in IN_FIREFOX]
        fill(PAGE, "firefox", _differences(pairs))


def fill(path: Path, name: str, lines: Iterable[str]) -> None:
    before, _, after = _split(path, name)
    path.write_text(before + "".join(f"{line}\n" for line in ("", *lines, "")) + after, encoding="utf-8")


def filled(path: Path, name: str) -> list[str]:
    return _split(path, name)[1].strip().splitlines()


def _split(path: Path, name: str) -> tuple[str, ...]:
    found = re.fullmatch(rf"(.*<!-- {name}: [^\n]*-->\n)(.*?)(<!-- end -->.*)", path.read_text("utf-8"), re.S)
    assert found, f"{path} has no place for {name}"
    return found.groups()


def _whole_run(name: str) -> TargetResult:
    [target] = read_report(OUT / name).targets
    if target.verdict != CONFORMANT or is_shard(target) or target.run.only or shallowness(target):
        raise CannotJudge(f"{name}: the matrix takes a whole default run that has only known failures")
    return target


def _in_firefox(chromium: TargetResult) -> TargetResult:
    [target] = read_report(FIREFOX_OUT / chromium.target).targets
    # Each browser gets programs for its own kinds, so only the settings are the same.
    settings = {"seed", "rounds", "corpus", "only", "kinds"}
    is_alike = target.run.model_dump(include=settings) == chromium.run.model_dump(include=settings)
    if not target.complete or is_shard(target) or not is_alike:
        raise CannotJudge(f"{target.target}: Firefox needs a whole run with the settings that Chromium had")
    if problems := [*target.problems, *unexplained(chromium, target)]:
        raise CannotJudge(f"{target.target}: {EXPLANATIONS.name} does not fit: {'; '.join(problems)}")
    return target


def _table(*rows: Sequence[object]) -> Iterator[str]:
    head, *body = (f"| {' | '.join(map(str, row))} |" for row in rows)
    yield from (head, "|---" * len(rows[0]) + "|", *body)


def _current(library: Library) -> list[Defect]:
    return [each for each in library.defect if not each.fixed]


def headline() -> Iterator[str]:
    by_library = {f"{each.library} {each.version}": _current(each) for each in libraries()}
    ordinary = {name: sum(each.use == "ordinary" for each in own) for name, own in by_library.items()}
    corners = sum(map(len, by_library.values())) - sum(ordinary.values())
    yield (
        f"The suite has found [{sum(ordinary.values())} defects](evidence/engines/defects.md) that an"
        f" ordinary application can meet, and {corners} more in corners. That split is model-labelled."
    )
    yield ""
    yield from _table(["Library", "Ordinary defects"], *(each for each in ordinary.items() if each[1]))


def _matrix(targets: Sequence[TargetResult]) -> Iterator[str]:
    standings = [(target, _standings(target)) for target in targets]
    rows = ([target.name, *_counts(own), len(_defects_of(target))] for target, own in standings)
    yield from _table(
        ["Engine", *(f"No failure seen in `{each}`" for each in PROFILES), "Defects seen"], *rows
    )
    for target, own in standings:
        yield from ("", f"### {target.name}", "")
        parts = (row for profile, standing in own.items() for row in _rows(profile, standing))
        yield from _table(["Profile", "Kinds", "Defects"], *parts)


def _standings(target: TargetResult) -> dict[ProfileName, Standing]:
    offered = {each.profile for each in target.bindings}
    return {profile: standing_of(target, profile) for profile in PROFILES if profile in offered}


def _counts(standings: dict[ProfileName, Standing]) -> Iterator[str]:
    for standing in map(standings.get, PROFILES):
        yield f"{len(standing.clear) or 'none'} of {standing.offered} kinds" if standing else "not offered"


def _defects_of(target: TargetResult) -> set[str]:
    causes = (each for each in target.causes or () if each.failure.program["profile"] in PROFILES)
    return {defect for cause in causes for defect in defects_named_in(cause.known or "")}


def _rows(profile: str, standing: Standing) -> Iterator[list[str]]:
    if standing.clear:
        yield [profile, ", ".join(standing.clear), "no failure seen"]
    by_defects = defaultdict(list)
    for kind, own in standing.blocked.items():
        by_defects[kind == PLAIN, _links(own)].append(kind)
    for (is_plain, links), kinds in by_defects.items():
        yield [profile, f"{PLAIN}, and so every kind" if is_plain else ", ".join(kinds), links]


def _differences(pairs: Iterable[tuple[TargetResult, TargetResult]]) -> Iterator[str]:
    rows = []
    for chromium, firefox in pairs:
        by_reason = defaultdict(list)
        for kind, reason in kinds_lost(chromium, firefox).items():
            by_reason[reason].append(kind)
        untested = "; ".join(f"{', '.join(kinds)} ({reason})" for reason, kinds in by_reason.items())
        texts = [f"Not tested: {untested}."] if untested else []
        texts += [
            f"{_text(each.reason)} {_links([*each.defects, *each.hides])}".strip()
            for each in differences(firefox.target)
        ]
        rows += [[firefox.name, text] for text in texts or ["None."]]
    yield from _table(["Engine", "Difference from Chromium"], *rows)


def _links(defects: Iterable[str]) -> str:
    return ", ".join(f"[{each}](defects.md#{each})" for each in defects)


def _designs(targets: Sequence[TargetResult]) -> Iterator[str]:
    shown = [each for each in targets if any(binding.profile == "cache" for binding in each.bindings)]
    rows = (
        [f"{id} {clause.title}", *(_cell(target.clauses[id]) for target in shown)]
        for id, clause in CLAUSES.items()
        if clause.profile in ("cache", "frame")
    )
    yield from _table(["Clause", *(each.name for each in shown)], *rows)


def _cell(result: ClauseResult) -> str:
    if result.known:
        return "**defect**" if defects_named_in(result.known.reason) else "design"
    return {"passed": "passes", "warned": "design"}.get(result.status, result.status)


def hunts() -> Iterator[str]:
    rows = (
        [each.library, sum(hunt.seconds for hunt in each.hunt), sum(hunt.programs for hunt in each.hunt)]
        for each in libraries()
        if each.hunt
    )
    yield from _table(["Engine", "Seconds", "Fresh programs"], *rows)


def defects() -> Iterator[str]:
    current = [defect for each in libraries() for defect in _current(each)]
    reported = sum(bool(each.report) for each in current)
    documented = sum(each.against == "documentation" for each in current)
    yield (
        f"{len(current)} of these are in current releases. {documented} of those are against the"
        f" documentation, and a public report was found for {reported}."
    )
    for library in (each for each in libraries() if each.defect):
        yield from ("", f"## {library.library} {library.version}")
        for defect in library.defect:
            links = [f"[Reproducer](defects/{defect.reproducer.name}): `{defect.prints}`."]
            if defect.report:
                links.append(f"[Public report]({defect.report}).")
            if defect.fixed:
                links.append(f"It is in {defect.found_in}, and fixed by {defect.fixed}.")
            yield from ("", f"### {defect.id}", "", f"{_text(defect.summary)} {' '.join(links)}", "")
            use = "Ordinary use" if defect.use == "ordinary" else "A corner"
            standing = (
                "against the documentation" if defect.against == "documentation" else "merely surprising"
            )
            yield f"- On {' and '.join(defect.apis)}. {use}, and {standing}."
            yield from (f"- Documentation: {_text(defect.documentation)}", f"- Cause: {_text(defect.cause)}")


def _text(sentence: str) -> str:
    """An engine's names are full of underscores, which Markdown would take for emphasis."""
    return re.sub(r"(`[^`]*`)|(\b_|[*<\[])", lambda found: found[1] or f"\\{found[2]}", sentence)


if __name__ == "__main__":
    write_pages()
