"""Gives each image a page, and keeps the page up to date."""

import moderngl

from evidence.faults.sprites.image import Image
from evidence.faults.sprites.pages import Page, SharedPage


class Atlas:
    longest_shared = 64

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._pages: list[Page] = []
        self.page_of: dict[Image, Page] = {}

    def admit(self, image: Image) -> None:
        """This may move other images."""
        if image in self.page_of:
            return
        for page in self._pages if self._shares(image) else ():
            if self._suits(page, image) and page.add(image):
                break
        else:
            page = self._create_page(image)
            self._pages.append(page)
        self.page_of[image] = page

    def flush(self, image: Image) -> None:
        if image.dirty:
            self.page_of[image].upload(image, image.dirty)
        image.dirty = None

    def evict(self, image: Image) -> None:
        if page := self.page_of.pop(image, None):
            page.remove(image)
            if not page.places:
                self._pages.remove(page)
                page.texture.release()

    def release(self) -> None:
        for page in self._pages:
            page.texture.release()

    def _create_page(self, first: Image) -> Page:
        return SharedPage(self._ctx, first) if self._shares(first) else Page(self._ctx, first)

    def _shares(self, image: Image) -> bool:
        """The sampler cannot wrap a part of a page."""
        is_clamped = set(image.sampling.wrap[:2]) == {"clamp-to-edge"}
        return is_clamped and not image.is_tiled and max(image.whole.size) <= self.longest_shared

    def _suits(self, page: Page, image: Image) -> bool:
        return page.sampling == image.sampling
