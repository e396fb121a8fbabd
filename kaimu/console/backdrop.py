"""The picture behind a map's pins."""

from fastapi import APIRouter, Response

from kaimu.console.language import ENGLISH
from kaimu.console.rendering import environment
from kaimu.console.state import Shared
from kaimu.console.viewport import Viewport

router = APIRouter()


@router.get("/backdrop.svg")
def backdrop(console: Shared, view: str) -> Response:
    shown, roads = Viewport.parse(view), console.roads.result()
    picture = environment(ENGLISH).get_template("backdrop.svg")
    drawn = picture.render(
        view=shown,
        dots="".join(f"M{_pair(dot)}h0" for dot in roads.dots(shown).tolist()),
        strokes="".join(f"M{_pair(start)} {_pair(end)}" for start, end in roads.strokes(shown)),
        labels=roads.labels(shown),
    )
    return Response(drawn, media_type="image/svg+xml", headers={"Cache-Control": "private, max-age=86400"})


def _pair(pixel: complex) -> str:
    return f"{pixel.real:.0f} {pixel.imag:.0f}"
