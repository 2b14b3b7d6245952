"""What counting adds to a 64-byte upload in Chromium, as a ratio to the bare call."""

from pathlib import Path

from conformance.browser.launching import open_browser
from conformance.browser.server import serve
from evidence.bench.figures import Figure

ROOT = Path(__file__).parents[2]
# The ratio differs from one set of contexts to the next, so the batches are spread over several pages.
PAGES = 7
WARM_UP_BATCHES = 40
BATCHES_PER_PAGE = 60
CALLS_PER_BATCH = 2000
TIME_VARIANTS = "async (sizes) => (await import('/bench/wrappers.js')).timeVariants(...sizes)"

# The variant, the bare call that it is paired with, and the goal.
COMPARISONS = [
    ("counted bufferSubData", "bufferSubData", "≤ 1.05"),
    ("counted writeBuffer", "writeBuffer", "≤ 1.05"),
    ("webgl-memory bufferSubData", "bufferSubData", ""),
]


def measure() -> list[Figure]:
    """Each ratio is the median over batches of the variant's time to the bare call's in the same round."""
    pages = _time_pages()
    timed = range(WARM_UP_BATCHES, WARM_UP_BATCHES + BATCHES_PER_PAGE)
    results = []
    for variant, bare, goal in COMPARISONS:
        ratios = [times[variant][batch] / times[bare][batch] for times in pages for batch in timed]
        results.append(Figure(f"Chromium: {variant} / bare", ratios, goal))
    return results


def _time_pages() -> list[dict[str, list[float]]]:
    mounts: dict[str, Path | str] = {
        "/": "<!doctype html>",
        "/bench/": Path(__file__).parent,
        "/backends/web/": ROOT / "backends" / "web",
        "/webgl-memory/": ROOT / "node_modules" / "webgl-memory",
    }
    pages = []
    # An isolated page's clock ticks every 5 µs instead of every 100.
    with serve(mounts, isolated=True) as origin, open_browser() as browser:
        for _ in range(PAGES):
            with browser.new_page() as page:
                page.goto(origin)
                pages.append(
                    page.evaluate(TIME_VARIANTS, [WARM_UP_BATCHES + BATCHES_PER_PAGE, CALLS_PER_BATCH])
                )
    return pages
