"""The prior that fixes every correlation at zero."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..support import arguments as check
from ..support.arguments import Array, Seed


@dataclass(frozen=True, kw_only=True)
class Uncorrelated:
    r"""The certainty that :math:`R = I`, which a formula writes as ``(x || g)``.

    Parameters
    ----------
    dim : int
        The number of random effects, q.

    Examples
    --------
    >>> Uncorrelated(dim=2).sample(1).tolist()
    [[[1.0, 0.0], [0.0, 1.0]]]
    """

    dim: int

    def __post_init__(self) -> None:
        check.assign(self, dim=check.whole(self.dim, "dim"))

    def sample(self, n: int, rng: Seed = None) -> Array:
        """Give n identity matrices, with shape (n, q, q)."""
        return np.tile(np.eye(self.dim), (check.draw_count(n, self.dim**2), 1, 1))
