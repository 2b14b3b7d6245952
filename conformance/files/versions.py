"""Which profiles and clauses each version of SPEC.md has."""

import re
from collections.abc import Iterable

from conformance.files.programs import ProfileName
from conformance.files.spec import CLAUSES, PROFILES, VERSION, Clause
from conformance.messages.errors import CannotJudge

FIRST_VERSION = "1.0"
VERSIONS = (FIRST_VERSION, "1.1", VERSION)
LATER_PROFILES = {"content": "1.1", "lifetime": "1.1", "picture": "1.2"}
KINDS_SINCE = "1.1"


def includes(version: str, since: str) -> bool:
    """A report may name a version that is newer than this one, and so has everything."""
    return version not in VERSIONS or VERSIONS.index(since) <= VERSIONS.index(version)


def first_version(clause: Clause) -> str:
    marked: list[str] = re.findall(r"^\*\*Since (\d+\.\d+)\.\*\*", clause.text, re.M)
    return marked[0] if marked else LATER_PROFILES.get(clause.profile, FIRST_VERSION)


def clauses_of(version: str) -> dict[str, Clause]:
    return {id: clause for id, clause in CLAUSES.items() if includes(version, first_version(clause))}


def profiles_of(version: str) -> list[ProfileName]:
    return [name for name in PROFILES if includes(version, LATER_PROFILES.get(name, FIRST_VERSION))]


def require_in(version: str, names: Iterable[str]) -> None:
    """Refuses a profile or a clause that the version does not have."""
    for name in names:
        is_clause = name in CLAUSES
        since = first_version(CLAUSES[name]) if is_clause else LATER_PROFILES.get(name, FIRST_VERSION)
        if not includes(version, since):
            subject = name if is_clause else f"the {name} profile"
            raise CannotJudge(f"{subject} is not in specification {version}; it needs --spec {since}")
