"""Drags across the page's canvas: `gpuconform audit PAGE --script drag.py`."""


def run(page, audit):
    page.locator("canvas").hover()
    audit.start()
    page.mouse.down()
    for x in range(40, 120, 8):
        page.mouse.move(x, 60)
    page.mouse.up()
