"""Unconstrained coordinates for a covariance matrix and a residual SD.

A state is a lower-triangular C with Sigma = C C', and sigma. Its coordinates are
log sigma, the log scales and, for each entry below the diagonal, asinh(C[k, j] / C[k, k]);
for two effects that is atanh(rho). Densities are taken against the measure
d(log sigma) d(Sigma) / det(Sigma) ** ((q + 1) / 2), which no change of basis alters.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...support.arguments import Array


@dataclass(frozen=True, eq=False)
class Chart:
    """The coordinates of the effects after they are multiplied by `basis`."""

    basis: Array
    correlated: bool = True  # Otherwise C stays diagonal, and has no coordinates below that.

    @property
    def _below(self) -> tuple[Any, Any]:
        return np.tril_indices(len(self.basis) if self.correlated else 0, -1)

    def coordinates(self, C: Array, sigma: Array) -> Array:
        """Map states to points, one in each row."""
        C = triangular(self.basis @ C)
        i, j = self._below
        scales = np.log(np.linalg.norm(C, axis=-1))
        return np.column_stack([np.log(sigma), scales, np.arcsinh(C[:, i, j] / C[:, i, i])])

    def state(self, points: Array) -> tuple[Array, Array]:
        """Map points back to states."""
        q = len(self.basis)
        C = np.tile(np.eye(q), (len(points), 1, 1))
        C[:, *self._below] = np.sinh(points[:, q + 1 :])
        C *= (np.exp(points[:, 1 : q + 1]) / np.linalg.norm(C, axis=-1))[..., None]
        return triangular(np.linalg.inv(self.basis) @ C), np.exp(points[:, 0])

    def log_jacobian(self, points: Array) -> Array:
        """Return the log volume, in the invariant measure, of a unit box of points."""
        return np.log(np.cosh(points[:, len(self.basis) + 1 :])).sum(axis=1)


def triangular(M: Array) -> Array:
    """Return the Cholesky factors of M M' by Gram-Schmidt, without forming M M'."""
    rows, C = M.transpose(1, 2, 0).copy(), np.zeros_like(M)
    for k in range(len(rows)):
        C[:, k, k] = np.sqrt(np.einsum("jn,jn->n", rows[k], rows[k]))
        unit = rows[k] / C[:, k, k]
        overlap = np.einsum("ijn,jn->in", rows[k + 1 :], unit)
        rows[k + 1 :] -= overlap[:, None] * unit
        C[:, k + 1 :, k] = overlap.T
    return C
