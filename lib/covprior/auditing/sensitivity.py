"""The report of a sensitivity check: one table and one figure."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from ..inference.posterior import Posterior
from ..inference.sensitivity import posteriors
from ..priors.draws import Prior, quantiles
from ..support.arguments import Distribution, Seed
from ..support.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ALT = "Each parameter's posterior median and 95% interval, under each prior."


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity:
    """The result of `sensitivity`. Print it, or let a notebook display it with its figure.

    Attributes
    ----------
    posteriors : mapping
        The `Posterior` under each prior's label.
    """

    posteriors: Mapping[str, Posterior]

    @cached_property
    def _intervals(self) -> dict[str, dict[str, list[float]]]:
        """For each parameter and then each prior: the 2.5%, 50% and 97.5% quantiles."""
        found: dict[str, dict[str, list[float]]] = {}
        for label, fit in self.posteriors.items():
            for name, values in fit.quantities().items():
                if not name.startswith("cov["):
                    found.setdefault(name, {})[label] = quantiles(
                        values, (0.025, 0.5, 0.975)
                    ).tolist()
        return found

    @cached_property
    def table(self) -> Table:
        """One row for each parameter and prior, such as ``table["beta[days]: LKJ(1)"]``."""
        rows = {
            f"{name}: {label}": [low, median, high, (high - low) / 2]
            for name, by_prior in self._intervals.items()
            for label, (low, median, high) in by_prior.items()
        }
        return Table(["2.5%", "median", "97.5%", "half-width"], rows)

    def to_frame(self) -> Any:
        """Give the table as a pandas data frame."""
        return self.table.to_frame()

    def figure(self) -> "Figure":
        """Draw one panel for each parameter, with one interval for each prior."""
        import matplotlib as mpl  # Matplotlib loads only when it is needed.
        from matplotlib.figure import Figure

        from ..plots.intervals import intervals, legend_keys
        from ..plots.panels import literal
        from ..plots.style import STYLE

        labels, lines = list(self.posteriors), math.ceil(len(self._intervals) / 3)
        with mpl.rc_context(STYLE):
            figure = Figure(figsize=(8.6, 0.6 + lines * (0.9 + 0.22 * len(labels))))
            for k, (name, by_prior) in enumerate(self._intervals.items(), 1):
                ax = figure.add_subplot(lines, 3, k)
                intervals(ax, [{name: by_prior[label]} for label in labels])
                ax.set(title=literal(name), yticks=[])
                ax.spines["left"].set_visible(False)
            figure.legend(handles=legend_keys(labels), loc="outside upper center", ncols=4)
        return figure

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        from ..plots.images import image_tag

        return f"{image_tag(self.figure(), _ALT)}\n{self.table._repr_html_()}"


def sensitivity(
    priors: Mapping[str, Prior],
    *,
    y: ArrayLike,
    X: ArrayLike,
    Z: ArrayLike,
    groups: ArrayLike,
    sigma: Distribution,
    n: int = 4000,
    rng: Seed = 0,
) -> Sensitivity:
    r"""Compare :math:`p(\beta, \Sigma, \sigma \mid y)` under several priors on :math:`\Sigma`.

    The fixed effects come first, since they are what a paper reports. At 4,000 draws a
    half-width has a Monte Carlo error of about 2%.

    Parameters
    ----------
    priors : mapping
        From labels to priors on the same effects, each as for `posterior`.
    y, X, Z, groups, sigma, n
        As for `posterior`.
    rng : int, Generator or None
        Seeded by default, so that a report can be repeated.

    Returns
    -------
    Sensitivity

    Examples
    --------
    >>> import numpy as np
    >>> from covprior import JointPrior, half_normal, sleepstudy
    >>> subject, _, reaction = sleepstudy()
    >>> ones = np.ones((180, 1))
    >>> priors = {f"s = {s}": JointPrior([half_normal(s)], names=["mean"]) for s in (5, 50)}
    >>> report = sensitivity(priors, y=reaction, X=ones, Z=ones, groups=subject,
    ...                      sigma=half_normal(50))
    >>> list(report.table)[:2]
    ['beta[mean]: s = 5', 'beta[mean]: s = 50']
    """
    return Sensitivity(posteriors(priors, y=y, X=X, Z=Z, groups=groups, sigma=sigma, n=n, rng=rng))
