"""Beliefs about single correlations, restricted to the matrices that exist."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import optimize, special, stats

from ..support import arguments as check
from ..support.arguments import Array, Distribution, Seed
from ..support.distributions import describe, require_frozen
from ..support.labels import FrozenMap
from ..support.table import Table
from .draws import quantiles

MIN_ACCEPTANCE = 1e-4
MAX_PROPOSALS = 10**8
_PILOT = 200_000
_UNIFORM = stats.uniform(-1, 2)


@dataclass(frozen=True, kw_only=True, eq=False)
class PairwisePrior:
    r"""A prior on correlation matrices, built from beliefs about single pairs.

    .. math:: p(R) \propto \prod_{i<j} f_{ij}(\rho_{ij}) \quad \text{for valid } R.

    Each correlation is drawn by itself and invalid matrices are thrown away. So the
    marginal you get is not the :math:`f_{ij}` you wrote; `compare` shows both.

    Parameters
    ----------
    dim : int
        The number of random effects, at least 2.
    pairs : mapping
        ``{(i, j): frozen SciPy distribution}``. Other pairs are uniform on (-1, 1).

    Raises
    ------
    ValueError
        If fewer than 1 proposal in 10,000 is valid. Uniform pairs reach that at dim=7.

    Examples
    --------
    >>> round(PairwisePrior(dim=3, pairs={}).acceptance_rate, 2)
    0.62
    """

    dim: int
    pairs: Mapping[tuple[int, int], Distribution]

    def __post_init__(self) -> None:
        dim = check.whole(self.dim, "dim", least=2)
        if not isinstance(self.pairs, Mapping):
            raise TypeError(f"pairs must look like {{(0, 1): distribution}}, not {self.pairs!r}.")
        pairs = {}
        for key, belief in self.pairs.items():
            if (position := check.pair(key, dim)) in pairs:
                raise ValueError(f"The pair {position} is given twice; keep one belief.")
            pairs[position] = require_frozen(belief, f"pairs[{key}]", "stats.norm(0.5, 0.1)")
        check.assign(self, dim=dim, pairs=FrozenMap(pairs))

        kept = 0
        for valid in self._pilot():
            kept += valid
            if kept >= MIN_ACCEPTANCE * _PILOT:
                return
        raise ValueError(
            f"Only {kept} of {_PILOT:,} proposed matrices were valid. Either the beliefs "
            f"contradict each other (see correlation_bounds), or dim={dim} leaves too "
            "many free pairs. Widen the beliefs, or use LKJ."
        )

    @cached_property
    def acceptance_rate(self) -> float:
        """The share of valid matrices among 200,000 seeded proposals."""
        return sum(self._pilot()) / _PILOT

    def _pilot(self) -> Iterator[int]:
        """Count the valid ones in each batch of the seeded proposals."""
        rng = np.random.default_rng(0)
        return (len(self._propose(_PILOT // 20, rng)) for _ in range(20))

    def __repr__(self) -> str:
        beliefs = ", ".join(f"{key}: {describe(dist)}" for key, dist in self.pairs.items())
        return (
            f"PairwisePrior(dim={self.dim}, pairs={{{beliefs}}}), "
            f"acceptance rate {self.acceptance_rate:.2g}"
        )

    def written(self, i: int, j: int) -> Distribution:
        """Give the distribution that was written for a pair, before the restriction."""
        return self.pairs.get(check.pair((i, j), self.dim), _UNIFORM)

    def sample(self, n: int, rng: Seed = None) -> Array:
        """Draw n correlation matrices by rejection, with shape (n, q, q).

        A request that would take more than 1e8 proposals is refused.
        """
        n, rng = check.draw_count(n, self.dim**2), np.random.default_rng(rng)
        # No prior has a rate below the least, so a small request need not count the rate.
        if n > MAX_PROPOSALS * MIN_ACCEPTANCE and n > MAX_PROPOSALS * self.acceptance_rate:
            raise ValueError(
                f"At an acceptance rate of {self.acceptance_rate:.2g}, {n:,} draws would take "
                f"too long. Ask for at most {int(MAX_PROPOSALS * self.acceptance_rate):,}."
            )
        R, filled = np.empty((n, self.dim, self.dim)), 0
        while filled < n:
            kept = self._propose(10_000, rng)[: n - filled]
            R[filled : filled + len(kept)] = kept
            filled += len(kept)
        return R

    def compare(self, n: int = 4000, rng: Seed = 0) -> Table:
        """Tabulate each pair's written quantiles beside those of n draws."""
        R, rows = self.sample(n, rng), {}
        for i, j in combinations(range(self.dim), 2):
            rows[f"rho[{i}, {j}] written"] = self.written(i, j).ppf([0.05, 0.5, 0.95]).tolist()
            rows[f"rho[{i}, {j}] obtained"] = quantiles(R[:, i, j]).tolist()
        return Table(["5%", "median", "95%"], rows)

    def others_within(self, limit: float) -> float:
        """Estimate ``P(|rho| < limit)``, averaged over the pairs with no belief; NaN if none.

        They are drawn as uniform, but only valid matrices are kept, so they are not.
        """
        others = [pair for pair in combinations(range(self.dim), 2) if pair not in self.pairs]
        if not others:
            return np.nan
        return float(np.mean(abs(self.sample(8000, rng=0)[:, *np.transpose(others)]) < limit))

    def _propose(self, n: int, rng: np.random.Generator) -> Array:
        """Return the valid ones of n proposals, dropping each at its first bad row.

        R grows by one effect at a time, and so does its Cholesky factor L. New correlations rho
        give L the new row that solves L row = rho. R stays valid if 1 - |row|^2 is positive,
        since that is the square of the new entry on L's diagonal.
        """
        R = L = np.ones((n, 1, 1))
        for k in range(1, self.dim):
            beliefs = [self.written(j, k) for j in range(k)]
            rho = np.column_stack([b.rvs(len(R), random_state=rng) for b in beliefs])
            row = np.empty(rho.shape)
            for j in range(k):
                row[:, j] = (rho[:, j] - np.vecdot(L[:, j, :j], row[:, :j])) / L[:, j, j]
            left = 1 - np.vecdot(row, row)
            valid = left > 1e-12
            if not valid.any():
                return np.empty((0, self.dim, self.dim))
            R, L = (np.pad(M[valid], [(0, 0), (0, 1), (0, 1)]) for M in (R, L))
            R[:, k, :k] = R[:, :k, k] = rho[valid]
            L[:, k, :k] = row[valid]
            R[:, k, k], L[:, k, k] = 1, np.sqrt(left[valid])
        return R


def correlation_between(low: float, high: float, *, prob: float) -> Distribution:
    r"""The prior that puts a correlation between two values with a given probability.

    :math:`(\rho + 1)/2` is Beta(a, b), with the two shapes chosen so that

    .. math:: P(\rho < \text{low}) = P(\rho > \text{high}) = (1 - \text{prob})/2.

    Give it to `PairwisePrior` as the belief about one pair.

    Parameters
    ----------
    low, high : float
        Both strictly between -1 and 1.
    prob : float
        Strictly between 0 and 1.

    Examples
    --------
    >>> correlation_between(0.2, 0.7, prob=0.8).cdf([0.2, 0.7]).round(3).tolist()
    [0.1, 0.9]
    """
    low, high, tail = check.statement(low, high, prob)
    if not (low > -1 and high < 1):
        raise ValueError(f"low and high must lie strictly within -1 to 1, not {low:g}, {high:g}.")

    def first_shape(b: float) -> float:
        """For any b, one a gives the right lower tail."""
        return float(special.btdtria(tail, b, (low + 1) / 2))

    def spare_upper_tail(log_b: float) -> float:
        b = math.exp(log_b)
        return special.betaincc(first_shape(b), b, (high + 1) / 2) - tail

    if not spare_upper_tail(-12) > 0 > spare_upper_tail(20):
        raise ValueError(
            f"No usable beta puts {prob:g} between {low} and {high}. Widen the interval, "
            "or choose a probability further from 0 and 1."
        )
    b = math.exp(optimize.brentq(spare_upper_tail, -12, 20, xtol=1e-13))
    return stats.beta(first_shape(b), b, loc=-1, scale=2)
