r"""The posterior of one correlation in many simulated studies at once, on a grid.

Each group gives two numbers :math:`y_j \sim N(A_j \mu, A_j \Sigma A_j^T + I)`, in units of
sigma. The mean is integrated out under a flat prior, as in REML. That leaves three unknowns:
the two SDs and the correlation in :math:`\Sigma`.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ...priors.draws import Prior
from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.pairwise import PairwisePrior
from ...support.arguments import Array, Distribution, Seed

MOST_ALIKE = 0.98
LogMass = Callable[[Array], Array]  # From the edges of cells to the log of each one's prior mass.


class Studies(NamedTuple):
    """All that the likelihood needs. Groups with the same design A are of one kind."""

    A: Array  # (kinds, 2, 2)
    counts: NDArray[np.intp]  # (kinds,): the number of groups of each kind.
    squares: Array  # (3 * kinds, studies): the sums of `_products(y, y)`.
    with_A: Array  # (2, 3 * kinds, studies): the same for y and each column of A.


def log_mass(law: Distribution) -> LogMass:
    """Give exact masses, so that neither a spike nor a pole of the density does harm."""

    def of_cells(edges: Array) -> Array:
        with np.errstate(divide="ignore", invalid="ignore"):
            below, above = law.cdf(edges), law.sf(edges)
            return np.log(np.where(below[1:] < 0.5, np.diff(below), -np.diff(above)).clip(0))

    return of_cells


def pair_prior(prior: Prior, places: tuple[int, int]) -> list[LogMass]:
    """Give the priors that a term's prior puts on two of its SDs, and on their correlation."""
    if isinstance(prior, JointPrior) and prior.independent:
        scales, corr = [log_mass(prior.scales[k]) for k in places], prior.corr
        if isinstance(corr, LKJ):
            return [*scales, log_mass(corr.marginal())]
        if isinstance(corr, PairwisePrior) and all(set(one) == set(places) for one in corr.pairs):
            belief, power = log_mass(corr.written(*places)), corr.dim / 2 - 1
            # The belief multiplies the marginal of LKJ(1).
            return [*scales, lambda edges: belief(edges) + power * np.log1p(-(_mid(edges) ** 2))]
    raise ValueError(
        "recovery needs independent priors on the SDs, with LKJ or with a belief about this one "
        f"correlation. The term's prior is:\n{prior!r}"
    )


def simulate(A: Array, Sigma: Array, n: int, rng: np.random.Generator) -> Array:
    """Draw every group's two numbers in n studies, with shape (J, 2, n)."""
    noise = rng.standard_normal((len(A), 2, n))
    return np.linalg.cholesky(A @ Sigma @ A.mT + np.eye(2)) @ noise


def plain_correlations(y: Array, A: Array) -> Array:
    """Correlate the groups' least-squares estimates of the two effects, in each study."""
    own = np.linalg.solve(A, y)
    return stats.pearsonr(own[:, 0], own[:, 1]).statistic


def summarise(y: Array, A: Array) -> Studies:
    """Take out each study's mean, and add up the products for each kind of group."""
    y = y - A @ np.linalg.lstsq(np.concatenate(A), np.concatenate(y))[0]
    rounded = (A / np.abs(A).max(axis=(0, 1))).round(9)
    _, first, kind, counts = np.unique(
        rounded, axis=0, return_index=True, return_inverse=True, return_counts=True
    )

    def sums(u: Array) -> Array:
        in_order = _products(u, y)[:, np.argsort(kind.ravel())]
        return np.concatenate(np.add.reduceat(in_order, np.cumsum(counts) - counts, axis=1))

    return Studies(A[first], counts, sums(y), np.array([sums(A[..., :1]), sums(A[..., 1:])]))


def balanced(J: int, Sigma: Array, noise: float, n: int, rng: Seed) -> tuple[Studies, Array]:
    """Simulate n studies of J like groups, whose estimates have independent noise of one variance.

    Also give their plain correlations. The sums of squares are Wishart, so no group is drawn.
    """
    scale = Sigma / noise + np.eye(2)
    S = stats.wishart.rvs(J - 1, scale, n, random_state=np.random.default_rng(rng))
    squares, A = S[:, [0, 0, 1], [0, 1, 1]].T, np.eye(2)[None] / np.sqrt(noise)
    studies = Studies(A, np.array([J]), squares, np.zeros((2, 3, n)))
    return studies, squares[1] / np.sqrt(squares[0] * squares[2])


def _products(u: Array, v: Array) -> Array:
    """For each group, what u' M v multiplies with M00, with 2 M01 and with M11."""
    mixed = (u[:, 0] * v[:, 1] + u[:, 1] * v[:, 0]) / 2
    return np.array([u[:, 0] * v[:, 0], mixed, u[:, 1] * v[:, 1]])


def cells_for(A: Array, Sigma: Array) -> tuple[int, int, int]:
    """Choose the number of cells for each SD, and for the correlation.

    Where the two estimates are nearly one number, the likelihood is a thin ridge that a coarse
    grid would miss.
    """
    precision = np.sum(A.mT @ np.linalg.solve(A @ Sigma @ A.mT + np.eye(2), A), axis=0)
    alike = -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])
    if abs(alike) > MOST_ALIKE:
        raise ValueError(
            f"The groups' own estimates of these effects would correlate at {alike:.3f}, and "
            f"recovery's limit is {MOST_ALIKE} either way. If one is an intercept, centre the "
            "predictor, and give tau and rho for the intercept at that centre."
        )
    scales = max(16, round(10 / np.sqrt(1 - alike**2)))
    return scales, scales, 48


def intervals(
    studies: Studies, priors: Sequence[LogMass], cells: Sequence[int]
) -> tuple[Array, Array, Array]:
    """Give the 2.5%, 50% and 97.5% points of the correlation's posterior, for each study."""
    information = np.average(studies.A.mT @ studies.A, axis=0, weights=studies.counts)
    unit = 0.5 / np.sqrt(np.diag(information))  # The likelihood is smooth for SDs below this.
    noise = np.diag(np.linalg.inv(information))
    far = 20 * np.sqrt(noise * studies.squares.max() / studies.counts.min())

    def edges(ends: Array, counts: Sequence[int]) -> list[Array]:
        u, v, angle = map(np.linspace, ends[:, 0], ends[:, 1], np.add(counts, 1))
        return [unit[0] * np.sinh(u), unit[1] * np.sinh(v), np.sin(angle)]

    # Start very wide, and close in on the part of each axis where any study has mass.
    ends = np.column_stack([[0, 0, -np.pi / 2], [*np.arcsinh(far / unit), np.pi / 2]])
    coarse = (cells[0], cells[1], cells[2] // 3)
    for _ in range(10):
        before = np.diff(ends)
        for end, mass in zip(ends, _marginals(studies, priors, edges(ends, coarse)), strict=True):
            used = np.flatnonzero(mass.max(axis=1) > 0.01 / len(mass))
            steps = np.linspace(end[0], end[1], len(mass) + 1)
            end[:] = steps[max(used[0] - 1, 0)], steps[min(used[-1] + 2, len(mass))]
        if np.all(np.diff(ends) > 0.7 * before):
            break

    grid = edges(ends, cells)
    mass = _marginals(studies, priors, grid)[2]
    below, study = np.cumsum(mass, axis=0), np.arange(mass.shape[1])

    def quantile(p: float) -> Array:
        k = np.argmax(below >= p, axis=0)
        return grid[2][k + 1] - np.diff(grid[2])[k] * (below[k, study] - p) / mass[k, study]

    return quantile(0.025), quantile(0.5), quantile(0.975)


def _mid(edges: Array) -> Array:
    return (edges[1:] + edges[:-1]) / 2


def _marginals(studies: Studies, priors: Sequence[LogMass], edges: Sequence[Array]) -> list[Array]:
    """The posterior mass in the cells of each of the three axes, with shape (cells, studies)."""
    logs = [prior(one) for prior, one in zip(priors, edges, strict=True)]
    if any(np.isneginf(one).all() for one in logs):
        raise ValueError(
            "The model's priors rule out everything near the supposed tau and rho. Are the priors, "
            "tau and sigma in the same units? In a lognormal model all are on the log scale."
        )
    tau0, tau1 = _mid(edges[0])[:, None, None], _mid(edges[1])[:, None]
    (a, b), (c, d) = studies.A.transpose(1, 2, 0)
    columns = studies.A.transpose(2, 0, 1)
    A_with_A = [_products(columns[i], columns[j]) for i, j in ((0, 0), (0, 1), (1, 1))]
    of_mean = (np.array(A_with_A) * studies.counts).reshape(3, -1)
    a, b, c, d = a * tau0, b * tau1, c * tau0, d * tau1
    log_prior = (logs[0][:, None] + logs[1]).reshape(-1, 1)
    tops, over_0, over_1 = [], [], []
    for rho in _mid(edges[2]):
        # The entries of C = A Sigma A' + I, for each pair of SDs and each kind of group.
        v0, v1 = 1 + a * a + b * b + 2 * rho * a * b, 1 + c * c + d * d + 2 * rho * c * d
        cov = a * c + b * d + rho * (a * d + b * c)
        det = v0 + v1 - 1 + (1 - rho**2) * (a * d - b * c) ** 2  # v0 v1 - cov², with no rounding.
        inverse = np.concatenate([v1 / det, -2 * cov / det, v0 / det], axis=2)
        inverse = inverse.reshape(len(log_prior), -1)
        p, q, r = (of_mean @ inverse.T)[..., None]  # The entries of the mean's precision.
        log_dets = (np.log(det) @ studies.counts).reshape(-1, 1) + np.log(p * r - q * q)
        log = (inverse / -2) @ studies.squares
        log += log_prior - log_dets / 2
        if len(studies.A) > 1:  # Unequal groups: the best mean depends on Sigma.
            s, t = inverse @ studies.with_A
            log += s**2 / (2 * p) + (t - q / p * s) ** 2 / (2 * (r - q * q / p))
        tops.append(log.max(axis=0))
        log -= tops[-1]
        density = np.exp(log.astype(np.float32)).reshape(*det.shape[:2], -1)
        over_0.append(density.sum(axis=1))
        over_1.append(density.sum(axis=0))
    top = np.array(tops) + logs[2][:, None]
    weight = np.exp(top - top.max(axis=0))[:, None]
    first, second = weight * over_0, weight * over_1
    total = first.sum(axis=(0, 1))
    return [first.sum(axis=0) / total, second.sum(axis=0) / total, first.sum(axis=1) / total]
