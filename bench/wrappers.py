"""What counting adds to a 64-byte upload in Chromium, as a ratio to the bare call."""

from pathlib import Path
from statistics import median

from conformance.browser import chromium, serve

ROOT = Path(__file__).parent.parent
WARM_UP_BATCHES = 40
BATCHES = 300
CALLS_PER_BATCH = 2000

# The variant, the bare call that it is paired with, and the goal.
COMPARISONS = [
    ("counted bufferSubData", "bufferSubData", "≤ 1.05"),
    ("counted writeBuffer", "writeBuffer", "≤ 1.05"),
    ("webgl-memory bufferSubData", "bufferSubData", "none"),
]


def measure() -> list[tuple[str, float, str]]:
    """Each ratio is the median over batches of the variant's time to the bare call's in the same round."""
    times = _time_variants()
    results = []
    for variant, bare, goal in COMPARISONS:
        ratios = [wrapped / plain for wrapped, plain in zip(times[variant], times[bare], strict=True)]
        results.append((f"Chromium: {variant} / bare", median(ratios[WARM_UP_BATCHES:]), goal))
    return results


def _time_variants() -> dict[str, list[float]]:
    mounts: dict[str, Path | str] = {
        "/": "<!doctype html>",
        "/bench/": ROOT / "bench",
        "/web/": ROOT / "backends" / "web",
        "/webgl-memory/": ROOT / "node_modules" / "webgl-memory",
    }
    # An isolated page's clock ticks every 5 µs instead of every 100.
    with serve(mounts, isolated=True) as origin, chromium() as browser:
        page = browser.new_page()
        page.goto(origin)
        times: dict[str, list[float]] = page.evaluate(
            "async (sizes) => (await import('/bench/wrappers.js')).timeVariants(...sizes)",
            [WARM_UP_BATCHES + BATCHES, CALLS_PER_BATCH],
        )
    return times


if __name__ == "__main__":
    for name, ratio, goal in measure():
        print(f"{name}: {ratio:.3f} (goal: {goal})")
