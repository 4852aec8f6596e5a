"""A browser paints a frame as matplotlib's own rasteriser does."""

import io

import numpy as np
import pytest
from PIL import Image, ImageFilter

from rademacher.figures import live, marks

X, Y = np.random.default_rng(0).random((2, 40))
DRAWINGS = {
    "dots": lambda ax: marks.dots(ax, X, Y, ms=12),
    "two kinds": lambda ax: marks.signed(ax, X, Y, X - Y, ("", ""), ms=16),
    "piled up": lambda ax: marks.dots(ax, X.round(), 0 * Y + 0.5, alpha=0.1, ms=40),
    "rings": lambda ax: marks.dots(ax, X, Y, mfc="none", mew=3, ms=20),
    "crosses": lambda ax: marks.dots(ax, X, Y, marker="x", mew=3, ms=14),
    "some missing": lambda ax: marks.dots(ax, np.where(Y < 0.3, np.nan, 2 * X), Y, ms=12),
    "on a clipped curve": lambda ax: ax.plot(np.sort(X) * 1.2, Y, "o-", ms=14),
    "clipped bars": lambda ax: marks.bars(ax, [0, 0.3, 0.6, 1], [2, 0.5, -1, 2], width=0.2),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_the_frame_looks_like_the_still(browser, name):
    figure = live(xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[])(lambda ax: DRAWINGS[name](ax))
    still, batch = figure().image, figure.frames([{}])
    [frame], [background] = batch["frames"], batch["backgrounds"].values()
    (width, height), box = still.size, "0 0 {} {}".format(*background["size"])
    with browser.new_page(viewport={"width": width, "height": height}) as page:
        page.set_content(
            f'<body style="margin: 0"><svg viewBox="{box}" width="{width}" height="{height}">'
            f"{background['svg']}{frame['svg']}</svg>"
        )
        painted = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    # The blur forgives the rasteriser for moving each mark to a whole pixel.
    one, other = (np.array(x.filter(ImageFilter.BoxBlur(6)), float) for x in (still, painted))
    assert one.min() < 130, "the still is empty"
    assert np.abs(one - other).max() < 45
