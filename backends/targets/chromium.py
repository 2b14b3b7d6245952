"""The `chromium` target: the JavaScript modules of backends/web, on WebGL2 and WebGPU."""

from pathlib import Path

from conformance.adapter import BrowserModule

CHROMIUM = BrowserModule(Path(__file__).parent.parent / "web" / "index.js")
