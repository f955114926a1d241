"""Sheet 04: which correlation matrices exist."""

import numpy as np

from covprior import Array
from covprior.matrices.geometry import three

from ..questions import Choice, Function, Number


def _candidate(rng: np.random.Generator) -> list[Array]:
    """A symmetric matrix with a unit diagonal, whose validity is not a close call."""
    while True:
        q = int(rng.integers(3, 6))
        upper = np.triu(rng.uniform(-0.8, 0.8, (q, q)).round(1), 1)
        R = upper + upper.T + np.eye(q)
        if abs(np.linalg.eigvalsh(R)).min() > 0.01:
            return [R]


QUESTIONS = [
    Number(
        "three_determinant",
        title="A determinant",
        points=1,
        section="The bounds on the third correlation",
        answer=-0.16,
        mistakes={
            "The term 2abc is missing.": 0.14,
            "Check the sign of the term 2abc: one of the correlations is negative.": 0.44,
            "The product abc appears twice in the determinant, and you counted it once.": -0.01,
        },
    ),
    Choice(
        "on_the_bound",
        title="On the edge",
        points=1,
        section="The bounds on the third correlation",
        answer="B",
        mistakes={
            "A": "The bounds are strict. Work out the determinant at this value.",
            "C": "No combination has a negative variance here. Work out the determinant.",
            "D": "Scales only stretch the effects. They cannot mend or spoil a correlation matrix.",
        },
    ),
    Function(
        "third_range",
        title="Write the bounds",
        points=3,
        section="The bounds on the third correlation",
        answer=lambda a, b: np.cos(np.arccos(a) + np.array([1, -1]) * np.arccos(b)),
        mistakes={
            "The square root is missing from the half-width.": (
                lambda a, b: a * b + np.array([-1, 1]) * (1 - a**2) * (1 - b**2)
            ),
            "Your interval is centred on zero. The other two correlations shift it.": (
                lambda a, b: np.array([-1, 1]) * np.sqrt((1 - a**2) * (1 - b**2))
            ),
            "The ends are in the wrong order: return the lower one first.": (
                lambda a, b: np.cos(np.arccos(a) + np.array([-1, 1]) * np.arccos(b))
            ),
        },
        draw=lambda rng: rng.uniform(-0.95, 0.95, 2).round(2).tolist(),
        edges=[(0, 0), (0.99, 0.99), (0.99, -0.99)],
    ),
    Number(
        "lowest_common",
        title="All against all",
        points=2,
        section="Three beliefs that cannot all hold",
        answer=-0.2,
        mistakes={
            "That is the limit for two effects. Six cannot all oppose each other that much.": -1,
            "That is the limit for three effects; there are six here.": -0.5,
            "Only the entries off the diagonal equal rho. Count them again.": -1 / 6,
            "Each pair appears twice in the matrix, and you counted it once.": -0.4,
        },
    ),
    Function(
        "is_valid",
        title="Test any matrix",
        points=3,
        section="A positive determinant is not enough",
        answer=lambda R: all(np.linalg.det(R[:k, :k]) > 0 for k in range(1, len(R) + 1)),
        mistakes={
            "A positive determinant is not enough: two negative eigenvalues cancel.": (
                lambda R: np.linalg.det(R) > 0
            ),
            "Entries between -1 and 1 are not enough. They must also fit together.": (
                lambda R: np.all(abs(np.triu(R, 1)) < 1)
            ),
            "You accept a singular matrix. The smallest eigenvalue must be strictly positive.": (
                lambda R: np.linalg.eigvalsh(R)[0] > -1e-9
            ),
        },
        draw=_candidate,
        edges=[
            [np.eye(4)],
            [[[1]]],
            [np.ones((2, 2))],
            [three(0.9, 0.9, 0.7)],
            [np.kron(np.eye(2), three(0.9, 0.9, -0.9))],
        ],
    ),
]
