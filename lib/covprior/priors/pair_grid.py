r"""The posterior of one correlation in many simulated studies at once, on a grid.

Each group gives two numbers :math:`y_j \sim N(A_j \mu, A_j \Sigma A_j^T + I)`, in units of
sigma. The mean is integrated out under a flat prior, as in REML. That leaves three unknowns:
the two SDs and the correlation in :math:`\Sigma`.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ..support.arguments import Array, Distribution, Seed
from .draws import Prior
from .joint import JointPrior
from .lkj import LKJ
from .pairwise import PairwisePrior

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
    own = np.linalg.inv(A) @ y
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


def balanced_studies(
    J: int, Sigma: Array, noise: float, priors: Sequence[Distribution], n: int, rng: Seed
) -> tuple[Array, Array, Array, Array]:
    """Simulate and analyse n studies of J like groups, quickly enough to follow a slider.

    Each group's two estimates have the covariance Sigma, plus independent noise with the variance
    `noise`. Their sums of squares are Wishart, so no group is drawn. `priors` are those of the two
    SDs and of the correlation.

    Returns
    -------
    plain, lower, median, upper : ndarray, shape (n,)
        The correlation of the estimates, and the posterior's 2.5%, 50% and 97.5% points.
    """
    S = stats.wishart.rvs(J - 1, Sigma / noise + np.eye(2), n, np.random.default_rng(rng))
    squares, A = S[:, [0, 0, 1], [0, 1, 1]].T, np.eye(2)[None] / np.sqrt(noise)
    studies = Studies(A, np.array([J]), squares, np.zeros((2, 3, n)))
    plain = S[:, 0, 1] / np.sqrt(S[:, 0, 0] * S[:, 1, 1])
    return plain, *intervals(studies, [log_mass(law) for law in priors], cells=(10, 10, 24))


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
            f"The groups' own estimates of these effects would correlate beyond "
            f"±{MOST_ALIKE}, which is recovery's limit. If one is an intercept, centre the "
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
    log_prior = (logs[0][:, None] + logs[1]).reshape(-1, 1)
    # For one rho at a time: the top of the log density, and the sums below it over either SD.
    tops, by_tau0, by_tau1 = [], [], []
    for log in _log_densities(studies, log_prior, *map(_mid, edges)):
        tops.append(log.max(axis=0))
        log -= tops[-1]
        density = np.exp(log.astype(np.float32)).reshape(len(logs[0]), len(logs[1]), -1)
        by_tau0.append(density.sum(axis=1))
        by_tau1.append(density.sum(axis=0))
    top = np.array(tops) + logs[2][:, None]
    weight = np.exp(top - top.max(axis=0))[:, None]
    first, second = weight * by_tau0, weight * by_tau1
    total = first.sum(axis=(0, 1))
    return [first.sum(axis=0) / total, second.sum(axis=0) / total, first.sum(axis=1) / total]


def _log_densities(
    studies: Studies, log_prior: Array, tau0: Array, tau1: Array, rhos: Array
) -> Iterator[Array]:
    r"""For each rho, give log L plus the SDs' log prior, with shape (pairs of SDs, studies).

    With :math:`C_j = A_j \Sigma A_j^T + I`, the mean has the precision
    :math:`P = \sum_j A_j^T C_j^{-1} A_j` and the score :math:`h = \sum_j A_j^T C_j^{-1} y_j`.
    Once it is integrated out,

    .. math:: -2 \log L = \sum_j (\log|C_j| + y_j^T C_j^{-1} y_j) + \log|P| - h^T P^{-1} h.

    Each sum over the groups is a product of the entries of :math:`C^{-1}` with `_products`.
    """
    first, second = studies.A.transpose(2, 0, 1)  # The columns of A.
    A_with_A = [_products(first, first), _products(first, second), _products(second, second)]
    of_mean = (np.array(A_with_A) * studies.counts).reshape(3, -1)
    # B = A diag(tau), so that C = B R B' + I. The axes are tau0, tau1 and the kind of group.
    B00, B10 = first.T[:, None, None] * tau0[:, None, None]
    B01, B11 = second.T[:, None, None] * tau1[:, None]
    det_B = B00 * B11 - B01 * B10
    at_zero = np.array([1 + B00**2 + B01**2, B00 * B10 + B01 * B11, 1 + B10**2 + B11**2])
    per_rho = np.array([2 * B00 * B01, B00 * B11 + B01 * B10, 2 * B10 * B11])
    for rho in rhos:
        C00, C01, C11 = at_zero + rho * per_rho
        det_C = C00 + C11 - 1 + (1 - rho**2) * det_B**2  # C00 C11 - C01², with no cancellation.
        inverse_C = np.concatenate([C11 / det_C, -2 * C01 / det_C, C00 / det_C], axis=2)
        inverse_C = inverse_C.reshape(len(log_prior), -1)
        P00, P01, P11 = (of_mean @ inverse_C.T)[..., None]
        det_P = P00 * P11 - P01**2
        log_dets = (np.log(det_C) @ studies.counts).reshape(-1, 1) + np.log(det_P)
        log = (inverse_C / -2) @ studies.squares
        log += log_prior - log_dets / 2
        if len(studies.A) > 1:  # For like groups h is 0, since `summarise` took out their mean.
            h0, h1 = inverse_C @ studies.with_A
            log += h0**2 / (2 * P00) + (h1 - P01 / P00 * h0) ** 2 / (2 * det_P / P00)
        yield log
