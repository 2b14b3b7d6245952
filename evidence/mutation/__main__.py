"""The command: tries every mutant, and holds the survivors against the list of those that are explained."""

import gc
import json
import pkgutil
import tempfile
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from evidence.mutation.arena import Arena, Judge
from evidence.mutation.mutants import mutants_of

JUDGES = {
    "model": "evidence.mutation.model_judge:ModelJudge",
    "backends": "evidence.mutation.suite_judge:SuiteJudge",
}
COLUMNS = ("killed", "equivalent", "outside", "unlisted")


@click.command()
@click.argument("subject", type=click.Choice(list(JUDGES)))
@click.argument("files", nargs=-1)
@click.option(
    "--journal",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keeps each verdict. With the same journal, a later run tries only new and unlisted mutants.",
)
def main(subject: str, files: Sequence[str], journal: Path | None) -> None:
    """Mutates the model, judged by tests/model, or the Python backends, judged by a default certify.

    FILES, such as refmodel/textures/texture.py, narrow the run. It exits with 1 if a mutant survives that
    SUBJECT-survivors.toml does not explain, or if that file lists one that does not survive.
    """
    judge = pkgutil.resolve_name(JUDGES[subject])()
    if unknown := sorted(set(files) - set(judge.files)):
        raise click.UsageError(f"{unknown[0]} is not one of {', '.join(judge.files)}")
    listed, total, stale = _listed(subject), Counter[str](), []
    with tempfile.TemporaryDirectory(prefix="gpuconform-mutation-") as directory:
        arena, journal = Arena(judge, Path(directory)), journal or Path(directory, "journal")
        _print_row("", "mutants", *COLUMNS)
        for file in files or judge.files:
            explained = listed.get(file, {})
            killers = _killers(judge, arena, file, explained, journal)
            survivors = [name for name, killer in killers.items() if killer is None]
            counts = Counter(explained.get(name, "unlisted") for name in survivors)
            counts["killed"] = len(killers) - len(survivors)
            _print_counts(file, counts)
            for name in survivors:
                if name not in explained:
                    click.echo(f"  survived: {name}")
            stale += [f"{file}: {name}" for name in explained if name not in survivors]
            total += counts
    _print_counts("all", total)
    for entry in stale:
        click.echo(f"listed, but no survivor: {entry}")
    raise SystemExit(1 if total["unlisted"] or stale else 0)


def _listed(subject: str) -> dict[str, dict[str, str]]:
    """For each file, whether a listed mutant is "equivalent" or "outside" the specification."""
    listed: dict[str, dict[str, str]] = {}
    for group in tomllib.loads(Path(__file__).with_name(f"{subject}-survivors.toml").read_text())["group"]:
        for file, names in group["mutants"].items():
            listed.setdefault(file, {}).update(dict.fromkeys(names, group["kind"]))
    return listed


def _killers(
    judge: Judge, arena: Arena, file: str, explained: dict[str, str], journal: Path
) -> dict[str, str | None]:
    """The trial that kills each mutant, or None."""
    journal.touch()
    entries = map(json.loads, journal.read_text().splitlines())
    settled = {name: killer for of, name, killer in entries if of == file and (killer or name in explained)}
    mutants = list(mutants_of(arena.source(file)))
    if untried := [mutant for mutant in mutants if mutant.name not in settled]:
        judge.prepare(file)
        gc.freeze()  # Or each fork would copy every page that the collector walks.
        if killer := arena.killer(file, arena.source(file), is_quiet=False):
            raise click.ClickException(f"{file} fails without any mutation, at {killer}")
    with journal.open("a", buffering=1) as record:
        for name, source in untried:
            settled[name] = arena.killer(file, source)
            print(json.dumps([file, name, settled[name]]), file=record)
    return {mutant.name: settled[mutant.name] for mutant in mutants}


def _print_counts(label: str, counts: Counter[str]) -> None:
    _print_row(label, counts.total(), *(counts[column] for column in COLUMNS))


def _print_row(label: str, *cells: int | str) -> None:
    click.echo(f"{label:32}" + "".join(f"{cell:>11}" for cell in cells))


main()
