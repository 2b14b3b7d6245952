"""The `firefox` target: the same modules as the `chromium` target. The name picks the browser."""

from dataclasses import replace

from backends.targets.chromium import CHROMIUM

FIREFOX = replace(CHROMIUM, name="firefox")
