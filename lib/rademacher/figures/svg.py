"""Artists as a piece of SVG, drawn by matplotlib's own renderer and made small."""

import io
import re
import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import IdentityTransform

from .style import DPI

MANY = 1200  # marks in one artist; more are sent as an image, which a browser paints faster
_TEXT = re.compile(r"(<text.*?</text>)", re.DOTALL)
_SURPLUS = re.compile(r"(?<=\d\d\.\d)\d+|\n *")  # digits below a tenth of a point, and indents
_FONTS = re.compile(r"'DejaVu Sans', [^;\"]*")
# A browser treats each clipped element as a layer of its own, so neighbours share one clip.
_CLIPPED = re.compile(r'<path [^>]*( clip-path="[^"]*")[^>]*>(?:<path [^>]*\1[^>]*>)+')
# matplotlib remembers a text's size for one renderer, and each frame has a new renderer.
text_size = lru_cache(maxsize=2048)(text_to_path.get_text_width_height_descent)


class _Renderer(RendererSVG):
    def __init__(self, width: float, height: float) -> None:
        self.file, self.size = io.StringIO(), (width, height)
        super().__init__(width, height, self.file, image_dpi=DPI)  # type: ignore[no-untyped-call]

    def open_group(self, s: str, gid: str | None = None) -> None:
        """Plain groups would only add bytes, and ids that repeat."""

    def close_group(self, s: str) -> None:
        pass

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        return text_size(s, prop.copy(), ismath)

    def draw_markers(
        self, gc: Any, marker: Path, scale: Any, path: Path, trans: Any, rgbFace: Any = None
    ) -> None:
        """Many dots as the corners of one unseen line: a browser is slow with an element each."""
        xy = trans.transform(path.vertices)
        one_by_one: Any = super().draw_markers
        seen = xy[((xy >= 0) & (xy <= self.size)).all(axis=1)].tolist()
        if len(seen) < 3 or gc.get_clip_rectangle() or gc.get_clip_path()[0]:
            one_by_one(gc, marker, scale, path, trans, rgbFace)
            return
        start, origin = self.file.tell(), Path([(0, self.size[1])])
        one_by_one(gc, marker, scale, origin, IdentityTransform(), rgbFace)
        self.file.seek(start)
        dot = self.file.read()
        name = f"dot{zlib.crc32(dot.encode()):x}"
        corners = " ".join(f"{x:.1f},{self.size[1] - y:.1f}" for x, y in seen)
        self.file.seek(start)
        self.file.write(
            f'<marker id="{name}" markerUnits="userSpaceOnUse" overflow="visible">{dot}</marker>'
            f'<polyline points="{corners}" style="fill: none; marker: url(#{name})"/>'
        )

    def draw_text(self, *args: Any, ismath: Any = False, **kwargs: Any) -> None:
        # A browser lacks the fonts of formulas, so those go as outlines.
        matplotlib.rcParams["svg.fonttype"] = "path" if ismath else "none"
        super().draw_text(*args, ismath=ismath, **kwargs)  # type: ignore[misc, no-untyped-call]


def _marks(artist: Artist) -> int:
    if isinstance(artist, Collection):
        return max(len(artist.get_paths()), len(artist.get_offsets()))  # type: ignore[arg-type]
    if isinstance(artist, Line2D) and artist.get_marker() != "None":
        return len(artist.get_xdata())  # type: ignore[arg-type]
    return 0


def _grouped(run: re.Match[str]) -> str:
    return f"<g{run[1]}>{run[0].replace(run[1], '')}</g>"


def fragment(figure: Figure, artists: Iterable[Artist]) -> str:
    """The artists in the coordinates of the figure, whose dpi must be 72."""
    width, height = figure.get_size_inches()
    vector: Any = _Renderer(72 * width, 72 * height)
    renderer: Any = MixedModeRenderer(figure, width, height, DPI, vector)
    for artist in artists:
        if _marks(artist) > MANY:
            artist.set_rasterized(True)
        artist.draw(renderer)
    Line2D([], [], visible=False).draw(renderer)  # an image is written when a vector follows it
    vector.finalize()
    # The head ends with a <style>, whose insertion would make the browser restyle the whole page.
    body = vector.file.getvalue().partition("</defs>")[2].rpartition("</svg>")[0]
    parts = _TEXT.split(body)
    parts[::2] = [_CLIPPED.sub(_grouped, _SURPLUS.sub("", part)) for part in parts[::2]]
    parts[1::2] = [_FONTS.sub("sans-serif", part) for part in parts[1::2]]
    return "".join(parts)
