"""What part of the world a map shows, in the Web Mercator pixels that map tiles use."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np

from pipelines.errors import KaimuError
from pipelines.taiwan.regions import BOUNDS
from store.browsing import Area

WIDTH, HEIGHT = 560, 720
TILE = 256
ZOOMS = range(7, 19)
ISLAND_ZOOM, STREET_ZOOM = 8, 16
MARGIN = 20


def project(lat: Any, lon: Any) -> Any:
    """Degrees, or arrays of them, as complex points of the unit square: east is real and south imaginary."""
    return (lon + 180) / 360 + 1j * (0.5 - np.arcsinh(np.tan(np.radians(lat))) / (2 * np.pi))


def unproject(point: complex) -> tuple[float, float]:
    return float(np.degrees(np.arctan(np.sinh((0.5 - point.imag) * 2 * np.pi)))), point.real * 360 - 180


class Viewport(NamedTuple):
    zoom: int
    centre: complex

    @classmethod
    def parse(cls, text: str) -> Self:
        """From `zoom,x,y`. The centre is kept within Taiwan's bounds, so that no one gets lost at sea."""
        try:
            zoom, x, y = text.split(",")
            if int(zoom) not in ZOOMS or not (0 <= float(x) <= 1 and 0 <= float(y) <= 1):
                raise ValueError(text)
        except ValueError:
            raise KaimuError("that is not a view of the map") from None
        south, west, north, east = BOUNDS
        lat, lon = unproject(complex(float(x), float(y)))
        return cls(int(zoom), project(min(max(lat, south), north), min(max(lon, west), east)))

    @classmethod
    def around(cls, positions: Sequence[tuple[float, float]]) -> "Viewport":
        """The closest view that shows every position, or the main island if there is none."""
        island = cls(ISLAND_ZOOM, project(23.62, 120.85))
        if not positions:
            return island
        points = project(*np.array(positions).T)
        low = complex(points.real.min(), points.imag.min())
        high = complex(points.real.max(), points.imag.max())
        closer = (cls(zoom, (low + high) / 2) for zoom in range(STREET_ZOOM, ISLAND_ZOOM, -1))
        fitting = (view for view in (*closer, island) if view.shows(view.pixels(points), -MARGIN).all())
        return next(fitting, cls(ZOOMS[0], (low + high) / 2))

    def __str__(self) -> str:
        return f"{self.zoom},{self.centre.real:.8f},{self.centre.imag:.8f}"

    @property
    def size(self) -> tuple[int, int]:
        return WIDTH, HEIGHT

    @property
    def scale(self) -> int:
        return TILE << self.zoom

    @property
    def area(self) -> Area:
        half = complex(WIDTH, HEIGHT) / 2 / self.scale
        (north, west), (south, east) = unproject(self.centre - half), unproject(self.centre + half)
        return Area(west, south, east, north)

    def zoomed(self, steps: int) -> "Viewport":
        return Viewport(min(max(self.zoom + steps, ZOOMS[0]), ZOOMS[-1]), self.centre)

    def pixels(self, points: Any) -> Any:
        return (points - self.centre) * self.scale + complex(WIDTH, HEIGHT) / 2

    def pin(self, lat: float, lon: float) -> tuple[float, float]:
        pixel = complex(self.pixels(project(lat, lon)))
        return round(pixel.real, 1), round(pixel.imag, 1)

    @staticmethod
    def shows(pixels: Any, beyond: float = 0) -> Any:
        across, down = abs(pixels.real - WIDTH / 2), abs(pixels.imag - HEIGHT / 2)
        return (across <= WIDTH / 2 + beyond) & (down <= HEIGHT / 2 + beyond)

    def tiles(self, template: str) -> Iterator[tuple[str, int, int]]:
        """Each tile's URL, with the pixel of its top left corner."""
        corner = self.centre * self.scale - complex(WIDTH, HEIGHT) / 2
        left, top = round(corner.real), round(corner.imag)
        columns = range(left // TILE, (left + WIDTH) // TILE + 1)
        for x, y in product(columns, range(top // TILE, (top + HEIGHT) // TILE + 1)):
            url = template.replace("{z}", str(self.zoom)).replace("{x}", str(x)).replace("{y}", str(y))
            yield url, x * TILE - left, y * TILE - top
