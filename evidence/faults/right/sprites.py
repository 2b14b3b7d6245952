"""The Python sprite engine, in designs that have little in common but the picture."""

from evidence.faults.catalogue import Catalogue
from evidence.faults.optimised.mixing import mixed
from evidence.faults.planting import Replacement
from evidence.faults.sprites import designs
from evidence.faults.sprites.image import Image
from evidence.faults.sprites.pages import create_texture

catalogue = Catalogue(__name__)
PROFILES = ["picture"]

catalogue.right("Sprites are packed in an atlas, and batched", "sprites", PROFILES)()
catalogue.right("Sprites are layers of array textures, premultiplied and bottom-up", "sprites", PROFILES)(
    designs.ArrayAtlas, designs.ArrayBatcher, mixed(Image, designs.PremultipliedImage, designs.BottomUpImage)
)
catalogue.right("Sprites are batched with no atlas, in linear light, with a final pass", "sprites", PROFILES)(
    designs.NoAtlas,
    designs.StraightImage,
    designs.LinearScreen,
    Replacement(create_texture, designs.create_srgb_texture),
)
