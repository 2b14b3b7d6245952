"""Cuts a page into cells, shelf by shelf. A cell that is given back goes to the next image that fits it."""

from evidence.faults.sprites.image import Box


class Shelves:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._shelf = Box(0, 0, 0, 0)
        """The used part of the last one."""
        self._spare: list[Box] = []

    def take(self, width: int, height: int) -> Box | None:
        for cell in self._spare:
            if self._fits(cell, width, height):
                self._spare.remove(cell)
                return cell
        shelf = self._shelf
        if shelf.right + width > self.width:
            shelf = Box(0, shelf.bottom, 0, shelf.bottom)
        cell = Box(shelf.right, shelf.top, shelf.right + width, shelf.top + height)
        if cell.right > self.width or cell.bottom > self.height:
            return None
        self._shelf = self._extended(shelf, cell)
        return cell

    def give_back(self, cell: Box) -> None:
        self._spare.append(cell)

    def _fits(self, cell: Box, width: int, height: int) -> bool:
        return width <= cell.size[0] and height <= cell.size[1]

    def _extended(self, shelf: Box, cell: Box) -> Box:
        return shelf.union(cell)
