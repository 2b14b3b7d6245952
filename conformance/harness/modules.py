"""Serves a JavaScript target to the page: as it is, or built by esbuild."""

import json
import os
import re
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, unquote, urlsplit

from conformance.adapter import BrowserModule
from conformance.browser.bundling import PLAIN_SUFFIXES, Bundle, bundle
from conformance.browser.server import Inbox, file_for, serve
from conformance.browser.source_maps import SourceMaps
from conformance.harness.provenance import Loaded, loaded_files
from conformance.messages.errors import CannotJudge
from conformance.observe import web as watchers

WEB = Path(__file__).with_name("web")
OWN_MOUNTS = {"/harness/web/": WEB, "/observe/web/": watchers.DIRECTORY}


class ServedModule:
    def __init__(self, module: BrowserModule, stack: ExitStack) -> None:
        self.module, self._stack = module, stack
        self.root, path = (module.root or module.path.parent).resolve(), module.path.resolve()
        if not path.is_relative_to(self.root):
            raise CannotJudge(f"{module.path} is not inside {self.root}")
        self.url = "/target/" + quote(path.relative_to(self.root).as_posix())
        self.bundle: Bundle | None = None
        self.inbox = Inbox()
        self._mounts: dict[str, Path | str] = {**OWN_MOUNTS, "/target/": self.root}
        self._served: list[tuple[str, Path]] = []
        self._source_maps = SourceMaps(self._map_of)
        is_plain = path.suffix.lower() in PLAIN_SUFFIXES and all(map(Path.is_file, module.imports.values()))
        self._mounts["/"] = self._page(is_plain)
        if not is_plain:
            self.serve_bundle(self.build())
        self.origin = stack.enter_context(
            serve(self._mounts, isolated=True, served=self._served, inbox=self.inbox)
        )

    def build(self) -> Bundle:
        directory = Path(self._stack.enter_context(TemporaryDirectory())).resolve()
        return bundle(self.module.path, self.module.imports, directory)

    def serve_bundle(self, built: Bundle) -> None:
        """It takes the module's own address, so that what the module fetches is still beside it."""
        self.bundle, self._mounts[unquote(self.url)] = built, built.file
        self._served[:] = [(self._name_of(file), file) for file in built.inputs]

    def newly_loaded(self) -> Loaded:
        served = [self._served.pop() for _ in range(len(self._served))]
        built = self.bundle.file if self.bundle else None
        return loaded_files(
            (address, file)
            for address, file in served
            if not address.startswith(tuple(OWN_MOUNTS)) and file != built
        )

    def with_source_places(self, text: str) -> str:
        """Addresses become the user's own files and lines, from the current directory."""
        if self.origin not in text:
            return text
        addresses = rf"(file://|{re.escape(self.origin)})/[^\s():\"']+"
        return re.sub(addresses, self._file_of, self._source_maps.applied_to(text))

    def file_at(self, url: str) -> Path | None:
        return file_for(unquote(urlsplit(url).path), self._mounts) if url.startswith(self.origin) else None

    def _file_of(self, address: re.Match[str]) -> str:
        path = unquote(urlsplit(address[0]).path)
        if address[1] == "file://":
            return os.path.relpath(path)
        if path == unquote(self.url):
            return os.path.relpath(self.module.path)
        file = file_for(path, self._mounts)
        return os.path.relpath(file) if file else path.removeprefix("/target/")

    def _map_of(self, url: str) -> tuple[bytes, str] | None:
        if self.bundle and url == self.origin + self.url:
            return self.bundle.source_map.read_bytes(), self.bundle.source_map.as_uri()
        return None

    def _name_of(self, file: Path) -> str:
        """It is the same on every machine."""
        _, inside, name = file.as_posix().rpartition("/node_modules/")
        return name if inside else f"/target/{Path(os.path.relpath(file, self.root)).as_posix()}"

    def _page(self, has_import_map: bool) -> str:
        imports = {}
        for name, file in self.module.imports.items() if has_import_map else ():
            # One URL for each directory, or a file that two others import would load twice.
            mounted = (prefix for prefix, directory in self._mounts.items() if directory == file.parent)
            prefix = next(mounted, f"/import{len(self._mounts)}/")
            self._mounts[prefix], imports[name] = file.parent, prefix + quote(file.name)
        import_map = json.dumps({"imports": imports}).replace("<", "\\u003c")
        return f'<!doctype html><link rel="icon" href="data:,"><script type="importmap">{import_map}</script>'
