"""Sheet 06: dimension, and choosing eta."""

import numpy as np
from scipy import special

from ..questions import Choice, Design, Function, Number, misses


def _within(alpha: float, limit: float) -> float:
    return special.betainc(0.5, alpha, limit**2)


QUESTIONS = [
    Number(
        "correlation_sd",
        title="The width of one correlation",
        points=1,
        section="The marginal in any dimension",
        answer=1 / 3,
        mistakes={
            "That is the variance; the question asks for the standard deviation.": 1 / 9,
            "That is the answer for two effects. The dimension matters.": 5**-0.5,
            "You counted five effects. The intercept is one too.": 8**-0.5,
            "That is the SD of (rho + 1) / 2. Stretch it back to the range of rho.": 1 / 6,
        },
    ),
    Function(
        "chance_within",
        title="Write the marginal",
        points=3,
        section="The marginal in any dimension",
        answer=lambda q, eta, limit: _within(eta - 1 + q / 2, limit),
        mistakes={
            "You ignored the dimension: that is the answer for two effects.": (
                lambda q, eta, limit: _within(eta, limit)
            ),
            "The Beta's shape is too large by 1. For two effects it must equal eta.": (
                lambda q, eta, limit: _within(eta + q / 2, limit)
            ),
            "That is P(rho < limit). Take off the lower tail as well.": (
                lambda q, eta, limit: (1 + _within(eta - 1 + q / 2, limit)) / 2
            ),
            "The limits must be moved to the Beta's range, which runs from 0 to 1.": (
                lambda q, eta, limit: special.betainc(eta - 1 + q / 2, eta - 1 + q / 2, limit)
            ),
        },
        draw=lambda rng: (
            rng.integers(2, 12),
            round(rng.uniform(0.3, 5), 1),
            round(rng.uniform(0.1, 0.8), 2),
        ),
        edges=[(2, 1, 0.3), (3, 2, 0), (4, 0.5, 1)],
    ),
    Choice(
        "flat_in_eight",
        title="What is flat?",
        points=1,
        section="Flat over matrices is not flat in the entries",
        answer="D",
        mistakes={
            "A": "Constant over matrices is not uniform in an entry: extremes leave less room.",
            "B": "Validity links the entries: two large correlations restrict a third.",
            "C": "Small single correlations do not keep a large matrix away from singular.",
        },
    ),
    Design(
        "patient_lkj",
        title="Eta from a statement",
        points=2,
        section="Choosing eta from a statement",
        kind="LKJ",
        mistakes={
            "Count the effects again: the intercept, each slope, and all but one level.": (
                lambda prior: prior.dim != 5
            ),
            "That eta meets the statement for two effects, not in this dimension.": (
                lambda prior: abs(_within(prior.eta, 0.4) - 0.85) < 0.003
            ),
            "The probability of lying within 0.4 of zero is not 0.85.": (
                lambda prior: misses("It", prior.prob_within(0.4), 0.85, 0.003)
            ),
        },
    ),
    Number(
        "least_possible",
        title="The most open-minded LKJ",
        points=1,
        section="Choosing eta from a statement",
        answer=0.75 * (0.8 - 2 * 0.4**3 / 3),
        mistakes={
            "That is the value at eta = 1. Eta can be smaller than that.": _within(3, 0.4),
            "That would be a uniform correlation, which six effects cannot have.": 0.4,
            "That is the limit for two effects. With six, alpha cannot get near zero.": 0,
        },
    ),
    Function(
        "rows_to_correlation",
        title="From arrows to a matrix",
        points=2,
        section="How a draw is built",
        answer=lambda A: A @ A.T / np.sqrt(np.outer(np.diag(A @ A.T), np.diag(A @ A.T))),
        mistakes={
            "The rows were not scaled to length 1, so the diagonal is not all ones.": (
                lambda A: A @ A.T
            ),
            "You returned the Cholesky factor. One step remains.": (
                lambda A: A / np.linalg.norm(A, axis=1)[:, None]
            ),
            "The transpose is on the wrong side: that takes dot products of the columns.": (
                lambda A: A.T @ (A / np.sum(A**2, axis=1)[:, None])
            ),
            "The row lengths were applied to the columns. Use keepdims=True.": (
                lambda A: (A / np.sum(A**2, axis=1)) @ A.T
            ),
            "The correlations are all zero: `*` multiplies entry by entry.": (
                lambda A: np.diag(np.diag(A) ** 2 / np.sum(A**2, axis=1))
            ),
        },
        draw=lambda rng: [
            np.tril(rng.normal(size=(q := rng.integers(2, 5), q)), -1).round(1)
            + np.diag(rng.uniform(0.5, 3, q).round(1))
        ],
        edges=[[[[2]]], [5 * np.eye(3)]],
    ),
]
