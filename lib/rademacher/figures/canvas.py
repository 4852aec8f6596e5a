"""Ordinary Axes that serve one frame after another, as making them anew would be slow."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, LogFormatterSciNotation, NullFormatter, NullLocator

from .labels import is_curve
from .style import NARROW, WIDTH


def _log_tick(x: float, _: float) -> str:
    power = math.log10(x) if x > 0 else 0.0
    return f"$10^{{{power:.0f}}}$" if abs(power) > 4 and power.is_integer() else f"{x:g}"


def _limits(ax: Axes) -> tuple[tuple[float, float], tuple[float, float], bool, bool]:
    return ax.get_xlim(), ax.get_ylim(), ax.get_autoscalex_on(), ax.get_autoscaley_on()


class Canvas:
    """A figure with its panels. `reset` undoes a frame's data, limits and tick positions."""

    def __init__(self, panels: Sequence[dict[str, Any]], height: float, narrow: bool) -> None:
        self.shares = [panel.get("width", 1) for panel in panels]
        if narrow:
            size = NARROW, 0.7 + min(height, 2.9 if len(panels) > 1 else 3.6) * len(panels)
            self.figure = Figure(size, 72)
            grid = self.figure.add_gridspec(len(panels), 1)
        else:
            self.figure = Figure((WIDTH, height), 72)
            grid = self.figure.add_gridspec(1, len(panels), width_ratios=self.shares)
        # A colorbar then suits the layout, which the painter runs only for new axes.
        self.figure.set_layout_engine("constrained")
        self.figure.set_layout_engine("none")
        self._manager = FigureCanvasAgg.new_manager(self.figure, -id(self))  # no user's number
        self.axes = [self.figure.add_subplot(grid[i]) for i in range(len(panels))]
        for ax, panel in zip(self.axes, panels, strict=True):
            ax.set(**{name: value for name, value in panel.items() if name != "width"})
            ax.spines[:].set_zorder(0)  # under the data, as the player has them
            ax.title.set_wrap(narrow)
            ax.xaxis.label.set_wrap(narrow)
        self._scales = [axis for ax in self.axes for axis in (ax.xaxis, ax.yaxis)]
        for axis in self._scales:
            if isinstance(axis.get_major_formatter(), LogFormatterSciNotation):
                axis.set_major_formatter(_log_tick)
                axis.set_minor_formatter(NullFormatter())
        self._locators = [
            (axis.get_major_locator(), axis.isDefault_majloc) for axis in self._scales
        ]
        self._limits = [_limits(ax) for ax in self.axes]
        self._structure = self._outline()
        self.watch()

    def watch(self) -> None:
        """Take the axes' parts as unchanged. matplotlib marks a part stale when it is changed."""
        skipped: set[Artist] = {self.figure, *self.axes, *self._scales}
        skipped.update(part for artist in self.data() for part in artist.findobj())
        self._parts = [part for part in self.figure.findobj() if part not in skipped]
        for part in self._parts:
            part.stale = False

    def _outline(self) -> list[object]:
        return [
            len(self.figure.get_children()),
            [(ax.get_aspect(), ax.axison, ax.get_frame_on(), ax.child_axes[:]) for ax in self.axes],
            [(axis.get_scale(), axis.get_major_formatter()) for axis in self._scales],
            [(axis.get_minor_locator(), axis.get_minor_formatter()) for axis in self._scales],
            [part.get_visible() for part in (*self.axes, *self._scales)],
        ]

    def view(self) -> str | None:
        """The limits and ticks, or None if the frame changed more than `reset` can undo."""
        ticks = []
        for axis, (original, _) in zip(self._scales, self._locators, strict=True):
            locator = axis.get_major_locator()
            if locator is not original and not isinstance(locator, FixedLocator):
                return None
            ticks.append(None if locator is original else list(locator()))
        if any(part.stale for part in self._parts) or self._outline() != self._structure:
            return None
        return repr([ticks, [(ax.get_xlim(), ax.get_ylim()) for ax in self.axes]])

    def run(self, draw: Callable[[Sequence[Axes]], str]) -> str:
        """Call `draw` with this as pyplot's current figure, and leave pyplot as it was."""
        before, show = set(plt.get_fignums()), plt.show
        self.figure.set_canvas(self._manager.canvas)  # closing the figure took it away
        plt.figure(self.figure).sca(self.axes[0])
        plt.show = lambda *_, **__: None  # a frame is shown in any case
        try:
            text = draw(self.axes)
            if set(plt.get_fignums()) - before - {self._manager.num}:
                raise RuntimeError(
                    "the function opened another figure, which cannot be shown here. Remove "
                    "plt.figure() or plt.subplots(), and draw on the Axes that it is given"
                )
            return text
        finally:
            plt.show = show
            for number in set(plt.get_fignums()) - before:
                plt.close(number)

    def hide_bare_spines(self) -> None:
        """A spine with neither ticks nor a label says nothing."""
        for ax in self.axes:
            for axis, side in (ax.xaxis, "bottom"), (ax.yaxis, "left"):
                fixed = isinstance(axis.get_major_locator(), FixedLocator | NullLocator)
                bare = fixed and not len(axis.get_majorticklocs()) and not axis.get_label_text()
                ax.spines[side].set_alpha(0 if bare else None)
                ax.spines[side].stale = False

    def keep_dots_whole(self) -> None:
        """Draw a dot on a panel's edge in full, and one beyond it not at all."""
        for ax in self.axes:
            low, high = ax.bbox.padded(0.01).get_points()
            for line in ax.lines:
                if not is_curve(line) and line.get_clip_on() and line.get_markevery() is None:
                    xy = line.get_transform().transform(line.get_xydata())
                    inside = ((low <= xy) & (xy <= high)).all(axis=1)
                    line.set_clip_on(False)
                    line.set_markevery(None if inside.all() else inside)

    def data(self) -> list[Artist]:
        """What the function added, in the order in which matplotlib draws it."""
        found: list[Artist] = []
        for ax in self.axes:
            kinds = ax.artists, ax.collections, ax.images, ax.lines, ax.patches, ax.tables, ax.texts
            added = {ax.get_legend()}.union(*kinds)
            found += sorted((a for a in ax.get_children() if a in added), key=Artist.get_zorder)
        return found

    @contextmanager
    def without_data(self) -> Iterator[None]:
        hidden = [artist for artist in self.data() if artist.get_visible()]
        for artist in hidden:
            artist.set_visible(False)
        yield
        for artist in hidden:
            artist.set_visible(True)

    def reset(self) -> None:
        for artist in self.data():
            artist.remove()
        for axis, (locator, default) in zip(self._scales, self._locators, strict=True):
            axis.set_major_locator(locator)
            axis.isDefault_majloc = default  # or dates and categories could not bring their own
        for ax, limits in zip(self.axes, self._limits, strict=True):
            ax.containers.clear()
            ax.relim()
            ax.set_prop_cycle(None)
            if _limits(ax) != limits:
                ax.set_xlim(limits[0], auto=limits[2])
                ax.set_ylim(limits[1], auto=limits[3])
