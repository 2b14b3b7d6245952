"""Says which CACHE clause a wrong use breaks, by what has happened to its texture since the last one."""

from typing import NamedTuple

from refmodel.core.expectations import Suspect
from refmodel.textures.cache import Occasion, Outcome, texels_of
from refmodel.textures.named_textures import Tracked

Entry = tuple[int, str]
"""A reader and the name of a texture."""

OCCASION_CLAUSES = {
    Occasion.FIRST_USE: "CACHE-1",
    Occasion.AFTER_LOSS: "CACHE-13",
    Occasion.NEW_STORAGE: "CACHE-6",
}


class Blame(NamedTuple):
    """The clause for each thing that can be wrong. A wrong sampler may break several."""

    texels: str
    levels: str
    color_space: str
    waste: str
    version: str
    filters: list[str]
    wrap: list[str]
    anisotropy: list[str]


class CacheBlame:
    def __init__(self) -> None:
        self.prepared: set[Entry] = set()
        self._last_upload_by: dict[str, int] = {}

    def of_a_use(self, entry: Entry, tracked: Tracked, outcome: Outcome) -> Blame:
        occasion, state = outcome.occasion, outcome.description
        texels = self._of_wrong_texels(entry, tracked, outcome)
        is_resized, is_anisotropic = occasion is Occasion.NEW_STORAGE, state.anisotropy > 1
        sampler = ["CACHE-8"]
        if occasion is Occasion.UP_TO_DATE and tracked.has_unannounced_fields:
            sampler.append("CACHE-4")
        self.prepared.discard(entry)
        return Blame(
            texels,
            levels="CACHE-7" if state.mipmaps and not is_resized else "CACHE-6",
            color_space="CACHE-6" if is_resized else "CACHE-10",
            waste="CACHE-14" if texels == "CACHE-14" else "CACHE-2",
            version="CACHE-13" if occasion is Occasion.AFTER_LOSS else "CACHE-2",
            # A filter that is wrong with a request for anisotropy may well be wrong because of it.
            filters=[*sampler, "CACHE-9"] if is_anisotropic else sampler,
            wrap=sampler,
            anisotropy=["CACHE-9"] if is_anisotropic and occasion is Occasion.FIRST_USE else sampler,
        )

    def _of_wrong_texels(self, entry: Entry, tracked: Tracked, outcome: Outcome) -> str:
        reader, name = entry
        if outcome.occasion is not Occasion.UP_TO_DATE:
            is_after_another = self._last_upload_by.get(name, reader) != reader
            self._last_upload_by[name] = reader
            return OCCASION_CLAUSES.get(outcome.occasion, "CACHE-12" if is_after_another else "CACHE-3")
        if entry in self.prepared:
            return "CACHE-14"
        return "CACHE-3" if outcome.images == (texels_of(tracked.texture),) else "CACHE-4"


def suspect_of_an_error(outcome: Outcome) -> Suspect | None:
    return Suspect("CACHE-9", "anisotropy") if outcome.description.anisotropy > 1 else None
