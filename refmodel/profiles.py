"""One oracle for each profile. A step goes in, and expectations come out: every clause is decided here."""

from collections.abc import Callable

from refmodel.calls.oracle import CountersOracle
from refmodel.core.expectations import Oracle
from refmodel.core.ladders import Reach
from refmodel.frames.oracle import FrameOracle
from refmodel.picture.oracle import PictureOracle
from refmodel.resources.content import ContentOracle
from refmodel.resources.lifetime import LifetimeOracle
from refmodel.textures.cache_oracle import CacheOracle
from refmodel.textures.texture_oracle import TextureOracle

ORACLES: dict[str, Callable[[], Oracle]] = {
    "texture": TextureOracle,
    "cache": CacheOracle,
    "frame": FrameOracle,
    "content": ContentOracle,
    "lifetime": LifetimeOracle,
    "picture": PictureOracle,
}


def reach_of(oracle: Oracle) -> Reach:
    """How far the steps so far have climbed. Only the engine profiles have ladders."""
    if isinstance(oracle, ContentOracle | LifetimeOracle | PictureOracle):
        return oracle.resources.reach
    return Reach()


def oracle_for(profile: str, api: str | None = None) -> Oracle:
    """Only the counters profile depends on the API."""
    return CountersOracle(api) if profile == "counters" else ORACLES[profile]()
