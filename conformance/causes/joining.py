"""Joins the symptoms that one fault would explain, by what is left in their shrunk reproducers.

No run can prove that two failures have one cause, so these are rules of thumb. Their thresholds were chosen
on the catalogue, and `python -m evidence.causes` measures how often they are right.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from math import log2

from conformance.causes.symptoms import Symptom, manner_of
from conformance.causes.topics import Topic, are_alike, topic_of
from conformance.causes.traits import CORNER_CASES, EMPTY, Traits
from conformance.files.spec import ENGINE_PROFILES
from conformance.judge.compare import Violation

# Shrinking makes every program small, so these say little unless the whole run bears them out.
SHAPE = re.compile(
    r"(?<!other )(width|height|side|area|bytes|element|depth|layers|count|length)\b(?!>\d\d+$)"
    r"|not in 4s|power of 2|=[01]$|^no data$|^first draw$|^unchanged$|\.whole$"
)
WAYS_TO_CHANGE = frozenset({"undrawn update", "undrawn redefinition"})
# Added to both sides of a share, since a rule of few bits can be matched or missed by chance.
DOUBT_BITS = 2


@dataclass(frozen=True, eq=False)
class Specimen:
    """A symptom, and what its shrunk reproducer shows."""

    symptom: Symptom
    traits: Traits
    violation: Violation
    other_fields: frozenset[str]
    """Those that fail in the reproducer too."""
    texture_fields: frozenset[str] = frozenset()
    """Of a cache's reproducer, those that fail when its steps are done to the Texture alone."""
    place: str | None = None
    """The line that raises its error, if another line was seen to raise the same."""

    @cached_property
    def trigger(self) -> Traits:
        """What all its failures have, and shrinking could not remove."""
        return self.traits & self.symptom.group.common

    @cached_property
    def essence(self) -> Traits:
        return frozenset(each for each in self.trigger if each in CORNER_CASES or not SHAPE.search(each))

    def share_in(self, other: "Specimen", traits: Traits) -> float:
        """How much of the rarity of these traits of its own the other's reproducer has too."""
        rarity = self.symptom.group.rarity
        return (rarity(traits & other.traits) + DOUBT_BITS) / (rarity(traits) + DOUBT_BITS)


def join(specimens: Sequence[Specimen]) -> list[list[Specimen]]:
    """Each is explained by one other at most, so a program with two faults in it does not join them."""
    links = [(one, other) for one, other in permutations(specimens, 2) if _explains(one, other)]
    links.sort(key=lambda link: _strength(*link), reverse=True)
    causes, explained = {each: [each] for each in specimens}, set()
    for one, other in links:
        joined = causes[one] + causes[other]
        if other not in explained and causes[one] is not causes[other] and _may_be_one_fault(joined):
            explained.add(other)
            causes |= dict.fromkeys(joined, joined)
    return list({id(cause): cause for cause in causes.values()}.values())


def _may_be_one_fault(specimens: Sequence[Specimen]) -> bool:
    """One line raises an error, and what an engine leaves without being used does not grow with its use."""
    if len({each.place for each in specimens if each.place}) > 1:
        return False
    leaks = [each for each in specimens if each.violation.leaks]
    leaks_when_unused = any("op=close" in each.traits and each.violation.step == 0 for each in leaks)
    return not (leaks_when_unused and any("op=repeat" in each.traits for each in leaks))


def _strength(one: Specimen, other: Specimen) -> tuple[float, bool, int]:
    is_alike = are_alike(one.violation.field, other.violation.field)
    return one.share_in(other, one.essence), is_alike, len(one.symptom.sightings)


def _explains(one: Specimen, other: Specimen) -> bool:
    first, second = one.violation, other.violation
    is_same_field, is_same_clause = first.field == second.field, first.clause == second.clause
    is_same_profile = one.symptom.profile == other.symptom.profile
    if is_same_profile and first.field in other.other_fields and _is_aftermath(other.symptom, one.symptom):
        return True
    is_beneath = one.symptom.profile == "texture" and first.field in other.texture_fields
    # A cache has no use for the memory that a Texture reports.
    is_beneath &= topic_of(first.field) is not Topic.MEMORY
    if is_beneath and one.symptom.group.rarity(one.essence & other.trigger) >= 0.1:
        return True
    if first.is_error and manner_of(first) and manner_of(first) == manner_of(second):
        return True
    if is_same_field and not first.is_error and manner_of(first) != manner_of(second):
        return False
    share, is_alike = one.share_in(other, one.essence), are_alike(first.field, second.field)
    if is_same_field and first.mismatch[:2] == second.mismatch[:2] and (is_same_clause or share >= 0.3):
        return True
    # An empty upload often has code of its own, and its reproducer has whatever else was in the call.
    if one.trigger & EMPTY - other.traits:
        return False
    if other.trigger & EMPTY - one.traits and one.share_in(other, one.trigger) < 0.95:
        return False
    if (is_same_clause or not is_alike) and _go_wrong_in_other_ways(one, other):
        return False
    if is_alike and is_same_profile and _is_predicted(other, one):
        return True
    if is_alike and is_same_clause and share >= 0.6:
        return True
    shared = min(each.symptom.group.rarity(one.essence & other.trigger) for each in (one, other))
    if share >= 0.95:
        return shared >= (0.5 if is_alike else 2.5)
    return is_same_field and share >= 0.7 and shared >= 3


def _go_wrong_in_other_ways(one: Specimen, other: Specimen) -> bool:
    """An engine's clauses are broad: one has every error, and one both new contents and a new size."""
    if one.symptom.profile not in ENGINE_PROFILES:
        return False
    if one.violation.is_error and other.violation.is_error:
        return manner_of(one.violation) != manner_of(other.violation)
    first, second = one.traits & WAYS_TO_CHANGE, other.traits & WAYS_TO_CHANGE
    return first != second and first.isdisjoint(second)


def _is_aftermath(symptom: Symptom, earlier: Symptom) -> bool:
    """It nearly always follows the other in its program, and more often than chance would have it."""
    failed, exposed = symptom.group.failed, symptom.group.exposed
    following = sum(earlier.aftermath >> row & 1 for row in failed)
    chance = max((earlier.aftermath & exposed).bit_count(), 1) / exposed.bit_count()
    is_everywhere = (earlier.field_aftermath & exposed).bit_count() > 0.85 * exposed.bit_count()
    return not is_everywhere and following >= 0.9 * len(failed) and -log2(chance) * len(failed) >= 2


def _is_predicted(specimen: Specimen, by: Specimen) -> bool:
    """Its reproducer has the other's trigger, and that trigger fails fairly often."""
    group = by.symptom.group
    precision = len(group.failed) / group.table.with_all(by.trigger, group.exposed).bit_count()
    return precision >= 0.2 and by.share_in(specimen, by.trigger) >= 0.8


def conditions(cause: Sequence[Specimen]) -> Iterator[tuple[Symptom, Traits]]:
    """For each symptom, a few traits that all its failures have and that tell them from other steps."""
    for specimen in cause:
        symptom = specimen.symptom
        siblings = (each.trigger for each in cause if each.symptom.group.exposed == symptom.group.exposed)
        telling = symptom.group.telling(specimen.essence, specimen.trigger.intersection(*siblings))
        manners = (manner_of(each.violation) for each in symptom.sightings.values())
        yield symptom, telling.union(frozenset.intersection(*manners))
