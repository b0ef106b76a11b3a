"""The chart beneath an ensemble's tree: its error or loss by round, as far as the player has come."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from treetutor.data.schema import Attribute, Floats, Schema
from treetutor.drawing.palette import ACCENT, TEST, TRAINING, VALIDATION
from treetutor.explain.scores import ROLE_TITLES, error_for_display
from treetutor.player.panes import charts
from treetutor.pruning.roles import Role
from treetutor.text.markup import escape
from treetutor.text.messages import tr
from treetutor.text.numbers import format_number, format_percent

ROLE_LINES = {
    Role.TRAINING: (TRAINING, "dot"),
    Role.VALIDATION: (VALIDATION, "dash"),
    Role.TEST: (TEST, "solid"),
}
_MAX_POINTS, _LONGEST_TICK = 150, 8


class RoundSeries(NamedTuple):
    """One curve. `name` says which rows it was measured on, and `first` is its first round."""

    name: str
    values: Floats
    colour: str = ACCENT
    dash: str = "solid"
    first: int = 1

    @classmethod
    def on(cls, role: Role, values: Floats, first: int = 1) -> "RoundSeries":
        return cls(str(ROLE_TITLES[role]), values, *ROLE_LINES[role], first)


def highest_shown(curves: Sequence[RoundSeries]) -> float:
    """Return the top of the axis. A loss that diverges from its start must not flatten the other curves."""
    highest = max(float(np.nanmax(one.values, initial=0)) for one in curves)
    start = max((float(one.values[0]) for one in curves if one.first == 0), default=0)
    return min(highest, 2 * start or highest) or 1.0


class RoundsChart:
    """Draws curves over the rounds. Values are written by `write`, and as percentages if they `are_rates`.

    The vertical axis starts at 0, unless its `ends` are given.
    """

    def __init__(
        self,
        title: str,
        unit: str,
        curves: Sequence[RoundSeries],
        write: Callable[[float], str],
        are_rates: bool = False,
        ends: tuple[float, float] | None = None,
    ) -> None:
        self.title, self.unit, self.curves, self._write = title, unit, curves, write
        first, last = curves[0].first, curves[0].first + len(curves[0].values) - 1
        x = charts.axis_of(Attribute(unit, "number"), *charts.padded(first, last, 0.03))
        self._x = x._replace(ticks=[tick for tick in x.ticks if tick[0] % 1 == 0])
        y = charts.axis_of(Attribute("", "number"), *ends or (0.0, 1.08 * highest_shown(curves)), np.inf)
        if are_rates:
            y = y._replace(ticks=[(at, f"{100 * at:g}%") for at, _ in y.ticks])
        elif any(len(label) > _LONGEST_TICK for _, label in y.ticks):
            y = y._replace(ticks=[(at, f"{at:.2g}") for at, _ in y.ticks])
        # A chart with its own ends is a low one.
        self._y = y._replace(ticks=y.ticks[::2]) if ends and y.ticks[4:] else y
        self._lines = "".join(map(self._line, curves))

    @classmethod
    def of_errors(cls, schema: Schema, unit: str, curves: Sequence[RoundSeries]) -> "RoundsChart":
        """Chart error rates, or mean squared errors as their roots."""
        shown = [one._replace(values=error_for_display(schema, one.values)) for one in curves]
        if schema.is_regression:
            return cls(tr("RMSE"), unit, shown, format_number)
        return cls(tr("Error rate"), unit, shown, format_percent, are_rates=True)

    def html(self, n_done: int, button: str = "") -> str:
        """Draw the curves, faint after `n_done` rounds, with their values there."""
        at, dots, entries = max(self._x.percent(float(n_done)), 0.0), [], []
        for one in self.curves:
            value = float(one.values[n_done - one.first]) if n_done >= one.first else np.nan
            written = "" if np.isnan(value) else f" <b>{escape(self._write(value))}</b>"
            key = f'<i class="series-{one.dash}" style="color:{one.colour}"></i>'
            entries.append(f"<span>{key}{escape(one.name)}{written}</span>")
            if written:
                place = f"left:{at:.1f}%;bottom:{min(self._y.percent(value), 100):.1f}%"
                dots.append(f'<i class="dot" style="{place};background:{one.colour}"></i>')
        future = charts.rectangle(at, 0, 100, 100, 'class="future"') + charts.line(
            [(at, 0), (at, 100)], "guide"
        )
        return (
            f'<div class="by-round"><h3>{escape(self.title)}</h3>{button}'
            f'<p class="series">{"".join(entries)}</p>'
            f"{charts.chart(self._x, self._y, self._lines + future, ''.join(dots))}</div>"
        )

    def _line(self, curve: RoundSeries) -> str:
        known = np.flatnonzero(np.isfinite(curve.values))
        if len(known) > _MAX_POINTS:
            known = known[np.linspace(0, len(known) - 1, _MAX_POINTS).astype(int)]
        x, y = (
            self._x.percent(np.asarray(known + curve.first, np.float64)),
            self._y.percent(curve.values[known]).clip(0, 200),
        )
        path = charts.line(list(zip(x, y, strict=True)), f"series-{curve.dash}")
        return f'<g color="{curve.colour}">{path}</g>' if len(known) else ""
