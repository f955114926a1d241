"""Draws of a covariance matrix: what every prior yields, and every check reads."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, Protocol

import numpy as np

from ..matrices.covariance import rescale
from ..support.arguments import Array, Seed, assign, effect_names, floats, read_only, squares
from ..support.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Draws:
    r"""Draws of the scales and correlations, with :math:`\Sigma = D R D` for each.

    Parameters
    ----------
    tau : ndarray, shape (n, q)
        The scales.
    corr : ndarray, shape (n, q, q)
        The correlation matrices.
    names : sequence of str
        The names of the q effects.

    Examples
    --------
    >>> draws = Draws([[2.0, 3.0]], [[[1, 0.5], [0.5, 1]]], ["intercept", "slope"])
    >>> draws.cov.tolist()
    [[[4.0, 3.0], [3.0, 9.0]]]
    """

    tau: Array
    corr: Array
    names: tuple[str, ...]

    def __post_init__(self) -> None:
        tau, corr = floats(self.tau, "tau"), squares(self.corr, "corr")
        if tau.ndim != 2 or corr.shape[:-1] != tau.shape:
            raise ValueError(
                f"tau must have shape (n, q) and corr (n, q, q), not {tau.shape} and {corr.shape}."
            )
        names = effect_names(self.names, tau.shape[1])
        assign(self, tau=read_only(tau), corr=read_only(corr), names=names)

    @cached_property
    def cov(self) -> Array:
        """The covariance matrices, with shape (n, q, q)."""
        return read_only(rescale(self.tau, self.corr))

    @property
    def pairs(self) -> dict[str, tuple[int, int]]:
        """The position of each pair of effects, under a label made of their names."""
        positions = combinations(range(len(self.names)), 2)
        return {f"{self.names[i]}, {self.names[j]}": (i, j) for i, j in positions}

    def __len__(self) -> int:
        return len(self.tau)

    def __repr__(self) -> str:
        return f"{len(self):,} draws for the effects {', '.join(self.names)}"

    def summary(self) -> Table:
        """Tabulate quantiles of every scale, correlation and covariance.

        Quantiles exist under every prior; means and standard deviations do not.
        """
        return quantile_table(self.quantities())

    def to_frame(self) -> Any:
        """Give a pandas data frame with a row for each draw, named as in `summary`."""
        import pandas as pd

        return pd.DataFrame(self.quantities())

    def quantities(self) -> dict[str, Array]:
        """Give the draws of every scale, correlation and covariance, by name."""
        pairs = self.pairs.items()
        return (
            {f"tau[{name}]": self.tau[:, k] for k, name in enumerate(self.names)}
            | {f"rho[{label}]": self.corr[:, i, j] for label, (i, j) in pairs}
            | {f"cov[{label}]": self.cov[:, i, j] for label, (i, j) in pairs}
        )


class Prior(Protocol):
    """Any prior on a covariance matrix."""

    def sample(self, n: int, rng: Seed = None) -> Draws:
        """Draw n covariance matrices."""


def draw_from(prior: Prior, n: int, rng: Seed) -> Draws:
    """Sample a prior, and explain the usual mix-up if it is none."""
    draws = prior.sample(n, rng) if hasattr(prior, "sample") else None
    if not isinstance(draws, Draws):
        raise TypeError(
            f"{prior!r} is not a prior on a covariance matrix. A prior on correlations "
            "needs scales too: JointPrior(scales, corr)."
        )
    return draws


def quantiles(values: Array, probs: tuple[float, ...] = (0.05, 0.5, 0.95)) -> Array:
    """Return quantiles without interpolation, which infinite draws would turn to NaN."""
    return np.quantile(values, probs, method="inverted_cdf")


def quantile_table(quantities: dict[str, Array]) -> Table:
    """Tabulate the 5%, 50% and 95% quantiles of each quantity."""
    rows = {name: quantiles(values).tolist() for name, values in quantities.items()}
    return Table(["5%", "median", "95%"], rows)
