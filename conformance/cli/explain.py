"""`gpuconform explain`"""

import click

from conformance.files.spec import CAPABILITIES, CLAUSES, find_clause


@click.command()
@click.argument("name", metavar="[CLAUSE]", required=False)
def explain(name: str | None) -> None:
    """Prints a clause of the specification with its example, or lists them all."""
    for clause in [find_clause(name)] if name else CLAUSES.values():
        click.echo(f"{clause.id} ({clause.level}, {clause.profile}) {clause.title}")
    if name:
        click.echo(f"\n{clause.text}")
        if needs := [name for name, capability in CAPABILITIES.items() if clause.id in capability.clauses]:
            click.echo(f"\nNeeds: {', '.join(needs)}")
