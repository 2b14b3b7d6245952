"""The four upload counters (the CNT, BYTE and HOOK clauses). They need no GPU library."""

from backends.counters.moderngl import wrap_moderngl
from backends.counters.totals import read_counters
from backends.counters.webgl import wrap_webgl
from backends.counters.wgpu import wrap_wgpu

__all__ = ["read_counters", "wrap_moderngl", "wrap_webgl", "wrap_wgpu"]
