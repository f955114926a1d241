"""The report of `recovery`: a few sentences, a figure and the numbers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ...support.arguments import Array
from ...support.labels import FrozenMap
from ...support.report import Drawing, Part, Report
from ...support.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ALT = (
    "Left: histograms of the plain correlation and of the model's estimate, over the simulated "
    "studies. Right: the 95% intervals of 20 of the studies. A line marks the true correlation."
)
_ONE_SIGMA = (
    "These results need a fit that lets sigma differ as you suppose. Give the model a formula for "
    "it, such as sigma ~ task."
)
_ROWS = {  # Each row of a comparison, and how its numbers are written.
    "plain correlation": "z.2f",
    "estimate": "z.2f",
    "estimate with flat priors": "z.2f",
    "width of the interval": ".2f",
    "interval above zero": ".0%",
    "interval below zero": ".0%",
    "interval covers the truth": ".0%",
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Recovery(Report):
    """The result of `recovery`. Print it, or let a notebook display it with its figure.

    Attributes
    ----------
    median, lower, upper : ndarray, shape (n,)
        Each study's posterior median of the correlation, and the ends of its 95% interval.
    flat_median : ndarray, shape (n,)
        The median under flat priors on the two SDs and on their correlation.
    plain : ndarray, shape (n,)
        The correlation of the groups' own least-squares estimates.
    reliability : mapping
        For each effect, its true variance as a share of the variance of those estimates.
    """

    group: str
    groups: int
    incomplete: int  # Groups with too few rows for own estimates count in the posterior alone.
    rho: float  # The supposed truth.
    reliability: Mapping[str, float]
    median: Array
    lower: Array
    upper: Array
    flat_median: Array
    plain: Array
    needs_formula: bool  # Sigma was supposed to differ by row, but the model has one for all.

    def summary(self) -> dict[str, float]:
        """Give the report's numbers. All but the reliabilities are means over the studies."""
        low, high = self.lower, self.upper
        by_study = [self.plain, self.median, self.flat_median, high - low, low > 0, high < 0]
        by_study.append((low <= self.rho) & (self.rho <= high))
        means = dict(zip(_ROWS, np.array(by_study).mean(axis=1).tolist(), strict=True))
        return {f"reliability of {name}": one for name, one in self.reliability.items()} | means

    def to_frame(self) -> Any:
        """Give a pandas data frame with one row for each study."""
        import pandas as pd

        names = ["median", "lower", "upper", "flat_median", "plain"]
        return pd.DataFrame({name: getattr(self, name) for name in names}).rename_axis("study")

    def figure(self) -> Figure:
        """Draw the estimates of all studies, and the intervals of some."""
        return _figure({"": self})

    def _opening(self) -> str:
        first, second = self.reliability
        return (
            f"Suppose that {first} and {second} truly correlate at {self.rho:g} across levels of "
            f"{self.group}. In {len(self.median):,} simulated studies"
        )

    def _sentences(self) -> list[str]:
        plain, estimate, flat, width, above, below, covers = map(self.summary().__getitem__, _ROWS)
        reliable = " and ".join(f"{one:.2f} for {name}" for name, one in self.reliability.items())
        low, high = np.quantile(self.median, [0.05, 0.95])
        pull = round(estimate, 2) - round(flat, 2)
        moves = f"pull it {'up' if pull > 0 else 'down'} by {abs(pull):.2f}"
        lacking = f" That leaves out the {self.incomplete} with too few rows for such estimates."
        return [
            f"Reliability is {reliable}. That share of the variance in the groups' own estimates "
            f"is real, and the rest is noise.{lacking if self.incomplete else ''}",
            f"The plain correlation of those estimates averages {plain:z.2f}.",
            f"The model's estimate, its posterior median, averages {estimate:z.2f}. In nine "
            f"studies out of ten it lies between {low:z.2f} and {high:z.2f}.",
            f"With flat priors on the two SDs and their correlation it would average {flat:z.2f}, "
            f"so the model's priors {moves if pull else 'leave it where it is'}.",
            f"The 95% interval is {width:.2f} wide on average, and covers the truth in "
            f"{covers:.0%} of studies. It excludes zero in {above + below:.0%}: it lies above zero "
            f"in {above:.0%}, and below in {below:.0%}.",
        ]

    def _method(self) -> str:
        return (
            f"A percentage has a Monte Carlo error of at most {50 / len(self.median) ** 0.5:.2g} "
            "points. Each posterior uses these two effects alone, and takes sigma and any other "
            "terms as known. A full fit can also learn from the other effects, and be narrower."
        )

    def _parts(self) -> list[Part]:
        points = self._sentences()
        if self.needs_formula:
            points.append(_ONE_SIGMA)
        opening = f"{self._opening()} with {self.groups:,} groups:"
        return [opening, points, Drawing(self.figure), self._method()]


class Recoveries(Report, FrozenMap[str, Recovery]):
    """The `Recovery` of each of several models, by its label. It prints them side by side."""

    def to_frame(self) -> Any:
        """Give a pandas data frame with each model's `summary` as a row."""
        import pandas as pd

        return pd.DataFrame([one.summary() for one in self.values()], index=list(self))

    def figure(self) -> Figure:
        """Draw one row of panels for each model."""
        return _figure(self)

    def _parts(self) -> list[Part]:
        first, columns = next(iter(self.values())), [one.summary() for one in self.values()]
        rows = {"groups": [f"{one.groups:,}" for one in self.values()]}
        for row in columns[0]:
            rows[row] = [format(column[row], _ROWS.get(row, ".2f")) for column in columns]
        notes = (
            "Reliability is the share of the variance in the groups' own estimates that is real, "
            "and the plain correlation is that of those estimates. The model's estimate is its "
            f"posterior median, and its interval holds 95%. {first._method()}"
        )
        if any(one.needs_formula for one in self.values()):
            notes = f"{_ONE_SIGMA} {notes}"
        opening = f"{first._opening()} for each model, on average:"
        return [opening, Table([str(label) for label in self], rows), Drawing(self.figure), notes]


def _figure(found: Mapping[str, Recovery]) -> Figure:
    import matplotlib as mpl  # Matplotlib loads only when it is needed.

    from ...plots.panels import literal
    from ...plots.style import GREEN, GREY, STYLE, Picture

    bins = np.linspace(-1, 1, 41).tolist()
    with mpl.rc_context(STYLE):
        figure = Picture(figsize=(8.6, 1.9 + 1.5 * len(found)))
        axes = figure.subplots(len(found), 2, sharex=True, sharey="col", squeeze=False)
        for (label, one), (left, right) in zip(found.items(), axes, strict=True):
            left.hist(one.plain, bins, color=GREY, alpha=0.35, label="plain correlation")
            left.hist(
                one.median, bins, color=GREEN, histtype="step", lw=2, label="model's estimate"
            )
            left.set(ylabel="studies", xlim=(-1, 1), xticks=[-1, -0.5, 0, 0.5, 1])
            left.set_title(literal(str(label)), loc="left")
            # Evenly spaced ranks, so that the studies shown are typical of them all.
            ranked = np.array_split(np.argsort(one.median), 20)
            shown = np.array([part[len(part) // 2] for part in ranked])
            place = np.arange(len(shown))
            right.hlines(place, one.lower[shown], one.upper[shown], color=GREEN, lw=1, alpha=0.7)
            right.plot(one.median[shown], place, ".", color=GREEN, ms=4)
            right.axvline(0, color=GREY, lw=1, ls="-")
            right.set(yticks=[], ylabel=f"{len(shown)} studies")
            for ax in (left, right):
                ax.axvline(one.rho, color="black", ls="--", lw=1.5, label="truth")
        left.set_xlabel("estimate of the correlation")
        right.set_xlabel("estimate and 95% interval")
        figure.legend(*left.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.alt = _ALT
    return figure
